"""Earpanel's own questions on musical background. They are not a validated instrument.

The Spanish is model-translated. Stored answers are the same in every language.
"""

from analysis.trials.questionnaire import Item

_WORDS = {
    "en": {
        "years_of_training": "For how many years have you had music lessons, in singing or on an "
        "instrument? Write 0 if you have had none.",
        "role": "What part does making music play in your life?",
        "sings": "How often do you sing, alone or with others?",
        "plays": "How often do you play an instrument?",
        "reads_music": "Can you follow a tune from written music?",
        "notices_tuning": "When someone sings, how often do you notice whether they are in tune?",
        "hearing": "Do you have any trouble with your hearing?",
        "roles": "I don't make music|I used to make music|It is a hobby|I study it|It is my work",
        "how_often": "Never|A few times a year|Most months|Most weeks|Most days",
        "how_well": "Not at all|Barely|Slowly|Fairly well|Easily",
        "how_usually": "Never|Seldom|Sometimes|Usually|Always",
        "troubles": "No|Yes|I'm not sure",
    },
    "es": {
        "years_of_training": "¿Cuántos años de clases de música has recibido, de canto o de algún "
        "instrumento? Escribe 0 si no has recibido ninguna.",
        "role": "¿Qué lugar ocupa en tu vida hacer música?",
        "sings": "¿Con qué frecuencia cantas, a solas o con otras personas?",
        "plays": "¿Con qué frecuencia tocas un instrumento?",
        "reads_music": "¿Puedes seguir una melodía en una partitura?",
        "notices_tuning": "Cuando alguien canta, ¿con qué frecuencia notas si afina o no?",
        "hearing": "¿Tienes algún problema de audición?",
        "roles": "No hago música|Antes hacía música|Es una afición|La estudio|Es mi trabajo",
        "how_often": "Nunca|Algunas veces al año|Casi todos los meses|Casi todas las semanas|"
        "Casi todos los días",
        "how_well": "En absoluto|Apenas|Despacio|Bastante bien|Con facilidad",
        "how_usually": "Nunca|Rara vez|A veces|Normalmente|Siempre",
        "troubles": "No|Sí|No lo sé",
    },
}


def background_items(language: str = "en") -> list[Item]:
    """In the language with this code ("es", "es-mx"), or else in English."""
    words = _WORDS.get(language.lower().partition("-")[0], _WORDS["en"])

    def item(name: str, kind: str, options: str = "", captions: str = "") -> Item:
        return Item(
            name=name,
            prompt=words[name],
            kind=kind,
            options=options.split(),
            captions=words[captions].split("|") if captions else [],
            low=0 if kind == "number" else None,
            high=90 if kind == "number" else None,
            subscale="music_making" if name in ("sings", "plays", "reads_music") else "",
            reverse=False,
            # A question about health may always be left out.
            required=name != "hearing",
        )

    return [
        item("years_of_training", "number"),
        item("role", "choice", "none former amateur student professional", "roles"),
        item("sings", "scale", "1 2 3 4 5", "how_often"),
        item("plays", "scale", "1 2 3 4 5", "how_often"),
        item("reads_music", "scale", "1 2 3 4 5", "how_well"),
        item("notices_tuning", "scale", "1 2 3 4 5", "how_usually"),
        item("hearing", "choice", "no yes unsure", "troubles"),
    ]
