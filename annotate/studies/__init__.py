"""What is asked: studies, questions, groups and clips."""
