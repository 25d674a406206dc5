from django.apps import AppConfig


class ListeningConfig(AppConfig):
    name = "annotate.listening"

    def ready(self) -> None:
        from annotate.listening.places import open_places
        from annotate.studies.signals import clip_became_playable

        clip_became_playable.connect(open_places)
