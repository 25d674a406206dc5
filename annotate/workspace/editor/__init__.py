"""Forms for a study's definition, built from the serializers that also check a study file."""
