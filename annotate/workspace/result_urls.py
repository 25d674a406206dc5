from django.urls import include, path

from annotate.workspace.pages import advisor, clips, exports, progress, raters, results, runs

FILE = "<slug:name>.<slug:extension>"

in_a_study = [
    path("results/", results.results, name="results"),
    path(
        f"results/<int:report>/tables/<slug:section>/{FILE}",
        results.result_table,
        name="result-table",
    ),
    path(f"results/<int:report>/figures/{FILE}", results.result_figure, name="result-figure"),
    path("runs/", runs.run_list, name="runs"),
    path("runs/<int:number>/", runs.run_page, name="run"),
    path("runs/<int:number>/again/", runs.run_again, name="run-again"),
    path("runs/<int:number>/delete/", runs.delete_run, name="delete-run"),
    path(f"runs/<int:number>/tables/{FILE}", runs.run_table, name="run-table"),
    path(f"runs/<int:number>/figures/{FILE}", runs.run_figure, name="run-figure"),
    path("runs/<int:number>/files/<slug:name>/", runs.run_file, name="run-file"),
    path("runs/advisor/", advisor.advisor_settings, name="advisor-settings"),
    path("clips/", clips.clip_list, name="clips"),
    path("clips/named/", clips.named_clip, name="named-clip"),
    path("clips/<int:number>/", clips.inspector, name="clip"),
    path("clips/<int:number>/sound/", clips.clip_sound, name="clip-sound"),
    path(f"clips/<int:number>/figures/{FILE}", clips.clip_figure, name="clip-figure"),
    path("raters/", raters.rater_list, name="raters"),
    path("raters/<int:number>/exclusion/", raters.exclusion, name="exclusion"),
    path("exports/", exports.exports, name="exports"),
    path("exports/<int:number>/", exports.prepared_export, name="prepared-export"),
    path(f"exports/{FILE}", exports.data_table, name="data-table"),
    path("jobs/<int:number>/", progress.job_progress, name="job"),
]

urlpatterns = [
    path("studies/<slug:slug>/", include(in_a_study)),
    path("advisor/<slug:token>/", advisor.advisor_page, name="advisor"),
    path("api/v1/advisor/<slug:token>/", advisor.AdviceView.as_view(), name="api-advise"),
]
