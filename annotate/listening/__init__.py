"""Who answers: raters, their trials and their votes."""
