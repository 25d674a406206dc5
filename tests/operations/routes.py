"""Who may use each route. A new route needs a line here, or the test that walks them fails.

A line has who may read (GET), who may write (any other method), and for each blank in the address
but the study's own, the name of a value in the walk's `things`; any other text stands for itself.
"""

from typing import NamedTuple

OWNER = {"owner"}
EDITOR = OWNER | {"editor"}
VIEWER = EDITOR | {"viewer"}
RESEARCHER = VIEWER | {"outsider"}
RATER = {"rater"}
ANYONE = RESEARCHER | RATER | {"stranger"}
SITE_OWNER = {"site owner"}


class Rule(NamedTuple):
    readers: set[str]
    writers: set[str]
    blanks: dict[str, str]


def rule(readers, writers=None, **blanks):
    return Rule(readers, writers or readers, blanks)


RESULT_TABLE = {
    "report": "report",
    "section": "agreement",
    "name": "coefficients",
    "extension": "csv",
}
RESULT_FIGURE = {"report": "report", "name": "report figure", "extension": "svg"}
RUN_TABLE = {"number": "run", "name": "run table", "extension": "csv"}
RUN_FIGURE = {"number": "run", "name": "run figure", "extension": "svg"}
CLIP_FIGURE = {"number": "clip", "name": "clip figure", "extension": "svg"}

ROUTES = {
    # Open to all
    "health": rule(ANYONE),
    "sign-in": rule(ANYONE),
    "volume-sound": rule(ANYONE),
    "headphone-example": rule(ANYONE),
    # For whoever holds the token
    "setup": rule(set(), token="guess"),
    "join": rule(ANYONE, token="link token"),
    "api-join": rule(ANYONE, token="link token"),
    "sound": rule(ANYONE, token="slot token"),
    "score-image": rule(ANYONE, token="slot token"),
    "headphone-sound": rule(ANYONE, name="headphone sound"),
    "invitation": rule(ANYONE, token="invitation token"),
    "reset": rule(ANYONE, token="reset token"),
    "advisor": rule(VIEWER, token="closed advisor"),
    "api-advise": rule(VIEWER, token="closed advisor"),
    # A rater's own
    "api-trials": rule(RATER),
    "api-trial": rule(RATER, token="trial token"),
    "api-step": rule(RATER, name="volume"),
    "api-stop": rule(RATER),
    "api-withdrawal": rule(RATER),
    # The session that began a preview
    "preview": rule(OWNER, token="preview token"),
    "preview-sound": rule(OWNER, token="preview token", clip="clip"),
    "preview-image": rule(OWNER, token="preview token", clip="clip"),
    "preview-api": rule(OWNER, token="preview token", request_path="join"),
    # A researcher's own
    "sign-out": rule(RESEARCHER),
    "studies": rule(RESEARCHER),
    "new-study": rule(RESEARCHER),
    "upload-study": rule(RESEARCHER),
    "arriving-study": rule(OWNER, number="upload"),
    "account": rule(RESEARCHER),
    "change-password": rule(RESEARCHER),
    "revoke-token": rule(OWNER, number="token"),
    "reset-account": rule(SITE_OWNER, number="colleague"),
    "lock-account": rule(SITE_OWNER, number="colleague"),
    "api-docs": rule(RESEARCHER),
    "api-schema": rule(RESEARCHER),
    "api-studies": rule(RESEARCHER),
    "api-study-uploads": rule(RESEARCHER),
    "api-upload": rule(EDITOR, number="upload"),
    "api-tokens": rule(RESEARCHER),
    "api-token": rule(OWNER, number="token"),
    # A study's pages
    "study": rule(VIEWER),
    "check": rule(EDITOR),
    "study-state": rule(EDITOR),
    "start-preview": rule(VIEWER),
    "design": rule(VIEWER, EDITOR),
    "design-part": rule(VIEWER, EDITOR, part="questions"),
    "copy-study": rule(EDITOR),
    "delete-study": rule(OWNER),
    "study-file": rule(VIEWER),
    "files": rule(EDITOR),
    "upload-files": rule(EDITOR),
    "remove-unusable": rule(EDITOR),
    "remove-clip": rule(EDITOR, number="clip"),
    "links": rule(EDITOR),
    "add-links": rule(EDITOR),
    "revoke-link": rule(EDITOR, number="link"),
    "replace-link": rule(EDITOR, number="link"),
    "qr-code": rule(EDITOR, number="link", extension="svg"),
    "team": rule(VIEWER),
    "invite": rule(OWNER),
    "uninvite": rule(OWNER, number="invitation"),
    "change-role": rule(OWNER, number="member"),
    "remove-member": rule(OWNER, number="member"),
    "reset-member": rule(OWNER, number="member"),
    "results": rule(VIEWER),
    "result-table": rule(VIEWER, **RESULT_TABLE),
    "result-figure": rule(VIEWER, **RESULT_FIGURE),
    "runs": rule(VIEWER, EDITOR),
    "run": rule(VIEWER, number="run"),
    "run-again": rule(EDITOR, number="run"),
    "delete-run": rule(EDITOR, number="run"),
    "run-table": rule(VIEWER, **RUN_TABLE),
    "run-figure": rule(VIEWER, **RUN_FIGURE),
    "run-file": rule(VIEWER, number="run", name="record"),
    "advisor-settings": rule(VIEWER, EDITOR),
    "clips": rule(VIEWER),
    "named-clip": rule(VIEWER),
    "clip": rule(VIEWER, EDITOR, number="clip"),
    "clip-sound": rule(VIEWER, number="clip"),
    "clip-figure": rule(VIEWER, **CLIP_FIGURE),
    "raters": rule(VIEWER),
    "exclusion": rule(EDITOR, number="rater"),
    "exports": rule(VIEWER),
    "prepared-export": rule(VIEWER, number="export"),
    "data-table": rule(VIEWER, name="votes", extension="csv"),
    "job": rule(VIEWER, number="job"),
    # A study in the API
    "api-study": rule(VIEWER, EDITOR),
    "api-definition": rule(VIEWER, EDITOR),
    "api-study-file": rule(VIEWER),
    "api-copies": rule(EDITOR),
    "api-check": rule(EDITOR),
    "api-progress": rule(VIEWER),
    "api-uploads": rule(EDITOR),
    "api-links": rule(EDITOR),
    "api-link": rule(EDITOR, number="link"),
    "api-link-address": rule(EDITOR, number="link"),
    "api-qr-code": rule(EDITOR, number="link", extension="svg"),
    "api-results": rule(VIEWER),
    "api-result-table": rule(VIEWER, **RESULT_TABLE),
    "api-result-figure": rule(VIEWER, **RESULT_FIGURE),
    "api-runs": rule(VIEWER, EDITOR),
    "api-run": rule(VIEWER, EDITOR, number="run"),
    "api-run-again": rule(EDITOR, number="run"),
    "api-run-table": rule(VIEWER, **RUN_TABLE),
    "api-run-figure": rule(VIEWER, **RUN_FIGURE),
    "api-run-file": rule(VIEWER, number="run", name="record"),
    "api-advisor": rule(VIEWER, EDITOR),
    "api-clips": rule(VIEWER),
    "api-clip": rule(VIEWER, EDITOR, number="clip"),
    "api-clip-sound": rule(VIEWER, number="clip"),
    "api-clip-figure": rule(VIEWER, **CLIP_FIGURE),
    "api-raters": rule(VIEWER),
    "api-exclusion": rule(EDITOR, number="rater"),
    "api-exports": rule(VIEWER),
    "api-export": rule(VIEWER, number="export"),
    "api-export-file": rule(VIEWER, number="export"),
    "api-table": rule(VIEWER, name="votes", extension="csv"),
    "api-members": rule(VIEWER),
    "api-member": rule(OWNER, number="member"),
    "api-reset": rule(OWNER, number="member"),
    "api-invitations": rule(OWNER),
    "api-invitation": rule(OWNER, number="invitation"),
    "api-log": rule(VIEWER),
}

# Where one method is stricter than its route's others.
EXCEPTIONS = {("api-study", "DELETE"): OWNER}

# Other requests are sent empty. Being told that something is missing counts as being let in.
FORM = "application/x-www-form-urlencoded"
BODIES = {
    "api-trial": ('{"answers": {"tuning": "good"}}', "application/json"),
    "add-links": ("group=expert", FORM),
    "exports": ("kind=html", FORM),
}
