"""Runs the check for the Action, and writes its log, outputs, summary and comment."""

import argparse
import contextlib
import os
import tempfile
from typing import NamedTuple

from memory_hooks.cli.options import open_project
from memory_hooks.core import terminal
from memory_hooks.core.errors import CannotRun, explain
from memory_hooks.engine import Audit
from memory_hooks.engine.outcome import CANNOT_RUN
from memory_hooks.engine.review import Review, review
from memory_hooks.github import inputs
from memory_hooks.github.api import Api
from memory_hooks.github.checkout import advice, fetch_history, find_base
from memory_hooks.github.comment import Comment
from memory_hooks.github.event import Event, read_event
from memory_hooks.github.places import Places
from memory_hooks.github.trust import trusting_checkout
from memory_hooks.report import github, json, markdown, sarif, text
from memory_hooks.report.invocation import Invocation
from memory_hooks.secrets.redact import Redactor

# GitHub drops a summary of more than 1 MiB whole. The last size is for a comment that it still refuses.
_PAGE_BYTES = (900_000, markdown.COMMENT_BYTES, markdown.COMMENT_BYTES // 8)
_NO_BASE = "The base commit could not be had, so new findings cannot be told from old, and all are judged."


class _Result(NamedTuple):
    code: int
    outputs: dict[str, str]
    report: str  # in JSON
    pages: list[str]  # in Markdown: the job summary, the comment, and a short form of that
    is_news: bool  # whether it is worth a comment where there is none yet


def main() -> int:
    redactor, event, workspace, comments = Redactor(), Event(), "", False
    try:
        workspace = redactor(inputs.workspace())
        event, comments = read_event(), inputs.switch("comment")
        options = inputs.options()
        with trusting_checkout(options.repo_root):
            result = _check(event, options, redactor, workspace)
    except Exception as error:
        result = _failure(redactor(explain(error)), workspace)
    code = result.code
    try:
        _write_outputs(result)
    except (CannotRun, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        _annotate("error", redactor(f"The outputs and the summary could not be written: {cause}"))
        code = CANNOT_RUN
    if comments and event.number:
        _comment(event, workspace, result)
    return code


def _check(event: Event, options: argparse.Namespace, redactor: Redactor, workspace: str) -> _Result:
    only_new = inputs.switch("only-new")
    with open_project(options, redactor) as project:
        if not os.listdir(project.root):
            raise CannotRun("the workspace is empty; check out the repository before this step")
        if not options.no_history or event.is_change:
            fetch_history(project.git)
        base = find_base(event, project.git) if event.is_change else None
    with open_project(options, redactor) as project:  # again, since a fetch may have deepened the clone
        if base and not options.since:
            states = project.since(base, two_point=True)
        else:
            states = project.states(since=options.since)
        audit = Audit(project, options.families)
        outcome = audit.run(*states)
        if event.is_change and not states[1]:
            remark = redactor(f"{_NO_BASE} {advice(event, project)}")
            outcome = outcome._replace(remarks=(remark, *outcome.remarks))
            _annotate("warning", remark)
        run = Invocation(project, options, states if only_new else None, from_top=True)
        result = review(audit, states, outcome, only_new)._replace(fix_command=run.fix)
        return _reported(result, run, event, workspace)


def _reported(result: Review, run: Invocation, event: Event, workspace: str) -> _Result:
    """Writes the log, the annotations and SARIF."""
    outcome = result.judged._replace(revealed=None)
    terminal.write(text.render(result.judged, run), utf8=True)
    places = Places(outcome.state, event.head, outcome.prefix)
    annotations = github.annotations(outcome, run.fix, reserved=2, placed=places.annotated)
    terminal.write("\n".join(annotations), utf8=True, commands=True)
    shown = result._replace(repairs=places.repairs(result.repairs))
    pages = [markdown.render(shown, workspace, places.link, size) for size in _PAGE_BYTES]
    if path := inputs.text("sarif-file"):  # everything: code scanning tells new from old itself
        _save(path, sarif.render(outcome._replace(findings=[*(result.new or ()), *result.older])))
    outputs = {
        "worst": outcome.worst,
        "findings": str(len(outcome.active)),
        "suppressed": str(len(outcome.findings) - len(outcome.active)),
        "health-score": str(outcome.health_score) if result.scored else "",
    }
    is_news = any((outcome.exit_code, outcome.active, result.touches_memory, result.silenced, result.told))
    return _Result(outcome.exit_code, outputs, json.render(outcome), pages, is_news)


def _failure(cause: str, workspace: str) -> _Result:
    _annotate("error", cause, "memory-hooks could not finish")
    if path := inputs.text("sarif-file"):
        with contextlib.suppress(CannotRun):  # that it cannot be written may be the cause
            _save(path, sarif.failure(cause))
    outputs = {"worst": "none", "findings": "0", "suppressed": "0", "health-score": ""}
    report = json.dumps({"schema": 1, "errors": [cause]})
    return _Result(CANNOT_RUN, outputs, report, [markdown.failure(workspace, cause)] * 2, True)


def _write_outputs(result: _Result) -> None:
    """Write the JSON report, the outputs and the job summary."""
    handle, path = tempfile.mkstemp(".json", "memory-hooks-", os.environ.get("RUNNER_TEMP"))
    os.close(handle)
    _save(path, result.report)
    outputs = result.outputs | {"exit-code": str(result.code), "report": path}
    _append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in outputs.items()))
    _append("GITHUB_STEP_SUMMARY", result.pages[0])


def _annotate(level: str, message: str, title: str = "memory-hooks") -> None:
    terminal.write(github.command(level, message, title=title), utf8=True, commands=True)


def _comment(event: Event, workspace: str, result: _Result) -> None:
    url, repository = os.environ.get("GITHUB_API_URL"), os.environ.get("GITHUB_REPOSITORY")
    trouble = "there is no token, or no GITHUB_API_URL"
    if (token := inputs.text("token")) and url and repository:
        try:
            comment = Comment(Api(url, token), repository, event.number, workspace)
            trouble = comment.keep(result.pages[1:], result.is_news)
        except Exception as error:  # the verdict stands, whatever becomes of the comment
            trouble = explain(error)
    if trouble:
        warning = f"The pull request comment was not written: {trouble}. The job summary has the report."
        _annotate("warning", warning)


def _save(path: str, content: str) -> None:
    try:
        os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
        if os.path.islink(path):  # a pull request could aim it at any file of the runner
            os.unlink(path)
        with open(path, "w", encoding="utf-8", errors="backslashreplace") as file:
            file.write(content + "\n")
    except OSError as error:
        raise CannotRun(f"{path} cannot be written: {error.strerror}") from None


def _append(variable: str, content: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8", errors="replace", newline="\n") as file:
            file.write(content)
