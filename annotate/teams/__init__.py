"""Who works on a study, what each may do, and what each has done."""
