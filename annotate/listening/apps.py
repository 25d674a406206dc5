from django.apps import AppConfig
from django.db.models.signals import pre_delete


class ListeningConfig(AppConfig):
    name = "annotate.listening"

    def ready(self) -> None:
        from annotate.listening.arranging import open_places
        from annotate.listening.clip_sets import drop_sets_of
        from annotate.studies.models import Clip
        from annotate.studies.signals import clip_became_playable

        clip_became_playable.connect(open_places)
        pre_delete.connect(drop_sets_of, sender=Clip)
