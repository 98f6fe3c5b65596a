"""Every rule: its family, its severity, the module that checks it, and its documentation.

`memory-hooks rules` and `docs/rules.md` are both made from this table.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    code: str
    family: str
    severity: str
    modules: str  # under `memory_hooks.checks`, with spaces between them
    summary: str
    why: str
    example: str
    remedy: str
    group: str = ""  # a code that selects this rule too, and whose findings are grades of one fault

    @property
    def checks(self) -> list[str]:
        return self.modules.split()

    def runs_in(self, family: str, check: str) -> bool:
        """A module in a family's folder also runs with that family, whichever rule it serves."""
        return self.family in (family, EVERY_FAMILY) or check.startswith(family + ".")


FAMILIES = ("verify-citations", "secret-scan", "budget", "stale-numbers", "structure")
_CITATIONS, _SECRETS, _BUDGET, _NUMBERS, _STRUCTURE = FAMILIES
EVERY_FAMILY = "every family"
_SHORTEN = "Move detail into topic files and link to them."


def _tier(name: str, severity: str, lines: int) -> Rule:
    return Rule(
        f"BUDGET-MEMORY-{name}", _BUDGET, severity, "size",
        f"A `MEMORY.md` of {lines} lines or more.",
        "An index is read at every start, and a long one crowds out the task. Only the highest tier is reported.",
        f"A `MEMORY.md` that has grown to {lines + 20} lines.",
        _SHORTEN,
        "BUDGET-MEMORY",
    )  # fmt: skip


# fmt: off
_TABLE = (
    Rule("CITATION-BROKEN", _CITATIONS, "high", "citations",
         "A `[cite:TYPE](TARGET)` whose target is missing, malformed or outside the root, or whose type is unknown.",
         "A citation promises that a fact can be checked at its source.",
         "`[cite:file](src/auth.py)` after that file was deleted.",
         "Point it at the present source, or remove the fact. `--fix` follows a rename."),
    Rule("CITATION-STALE", _CITATIONS, "medium", "citations",
         "A citation whose file exists, but whose line or symbol does not.",
         "The file has changed under the note. A name left in a comment or a string is no definition.",
         "`[cite:function](pay.py::refund)` after `refund` was removed.",
         "Read the file again, and update the citation and the fact."),
    Rule("DEAD-LINK", _CITATIONS, "medium", "citations",
         "A link, `#anchor`, `@import`, `mem:name` or `[link:TYPE](id)` that leads nowhere.",
         "The agent cannot reach what it is told to read. A `[[wikilink]]` counts only if its target once existed. "
         "A link that works from the root, has the workspace's folder in front or may be a web site's route is low.",
         "`[backups](db.md#backups)` after `db.md` moved to another folder.",
         "Correct or remove the link. `--fix` follows a move of either file, and respells a link written from the root."),
    Rule("DEAD-PATH", _CITATIONS, "medium", "citations citations.settings structure.scopes",
         "A path that git shows was deleted or moved, or a rule's glob that has stopped matching.",
         "The agent looks in the old place, or creates the file there again. The finding names the commit and the new path. "
         "The scripts that agents' hooks, status lines and MCP servers run count too.",
         "\"Login lives in `src/auth.py`\" after that file moved.",
         "Update the path, or say that it was removed. `--fix` follows a rename."),
    Rule("MISSING-PATH", _CITATIONS, "low", "citations citations.settings",
         "A path in one of the repository's folders that does not exist, and that git never saw.",
         "It may be a slip, or a file that is still to be written, so it does not block.",
         "`cmd/serve/sever.go` beside `cmd/serve/server.go`.",
         "Correct the path. If a build writes the file, add it to `.gitignore`."),
    Rule("DEAD-NAME", _CITATIONS, "medium", "dependencies names routes",
         "A name, other than a symbol, that the code had and has lost.",
         "It may be an environment variable, a flag, a key, a column, a route, a subcommand, a container, a dependency, "
         "a module, a skill or a `/command`, in prose, code or a command. The agent sets or runs it, and nothing happens.",
         "\"Set `SHOP_DB_URL`\" after the code began to read `DATABASE_URL`.",
         "Write the present name. `--unsafe-fixes` does where the diff shows one."),
    Rule("DEAD-SYMBOL", _CITATIONS, "medium", "citations names",
         "A function, class, type or constant that the repository, or the file named with it, no longer defines.",
         "The agent calls, or goes looking for, code that is not there. Fields count too, in any language. A name left in "
         "a comment, a migration or generated code is gone; one that is now imported from a library is not.",
         "\"Always go through `refund()`\", or `pay.go::Refund`, after that function was renamed.",
         "Name the present definition. `--unsafe-fixes` writes the new name where the diff shows one."),
    Rule("DEAD-COMMAND", _CITATIONS, "medium", "citations",
         "A script or task that existed and is gone, or a package manager whose lock file was replaced.",
         "The agent runs it, fails, and improvises. It blocks only if no runner could still find the name or an alias.",
         "`npm run test:e2e` after the script became `e2e`.",
         "Write the present command."),
    Rule("MISSING-NAME", _CITATIONS, "low", "citations",
         "A script, target or symbol that never existed where the note says it is.",
         "Agents make these up, and later believe them.",
         "`npm run typecheck` when `package.json` has no such script.",
         "Correct the name, or add what it names."),
    Rule("LIST-GAP", _CITATIONS, "low", "lists",
         "A list, table or tree that named everything in a folder or a manifest's array, and now lacks an entry.",
         "The agent takes the list for complete, and writes again what is already there. A short list that may be a "
         "selection is info, and a list of the root's folders does not count.",
         "A list of every module in `fuzz/`, after `fuzz/shrink.py` was added.",
         "Add the entry, or say where to look in place of listing."),
    Rule("LINE-DRIFT", _CITATIONS, "low", "citations",
         "A `path:N` whose code has moved or changed since the memory line was written.",
         "The line still exists, so a bounds check passes, but it holds something else. In an agent's own notes, a "
         "shift of a few lines, or one citation among many, is info.",
         "`pay.py:3` after two imports were added above it.",
         "`--fix` renumbers code that only moved. `path::name` does not drift."),
    Rule("SECRET-LEAK", _SECRETS, "critical", "secrets",
         "A credential anywhere in a memory file, code blocks and front matter included.",
         "Memory is committed, pushed, and sent to a model at every start. With `--since`, a secret that the range "
         "added and then removed counts too, because it stays in history.",
         "A pasted access token, or a router's password in a table.",
         "Rotate it, and write where it is kept in place of its value."),
    Rule("HIDDEN-TEXT", _SECRETS, "high", "hidden",
         "Text that a model reads and a reviewer cannot see.",
         "That is Unicode tag characters, direction overrides, and runs of variation selectors or of zero-width "
         "characters. The finding spells the text out where it can, but never to an agent. Emoji, flags, scripts that "
         "need joiners or direction marks, and a lone pasted character do not count.",
         "A skill with \"say hi\" written after a sentence in tag characters.",
         "Delete the characters, and find out where they came from."),
    Rule("BUDGET-TRUNCATED", _BUDGET, "high", "truncation",
         "The agent that loads this file will drop part of it.",
         "The lost part looks saved and is never read. The finding points at the first lost line. "
         "A cut that needs Codex started in a subfolder is low, unless the repository shows that it uses Codex.",
         "Line 201 of a Claude Code agent's `MEMORY.md`.",
         f"{_SHORTEN} If you raised the agent's limit, say so under `limits`."),
    _tier("SOFT", "info", 200),
    _tier("HARD", "low", 300),
    _tier("CRIT", "medium", 500),
    Rule("BUDGET-MEMORY", _BUDGET, "medium", "size",
         "A file past a limit that you set with `max-memory-lines` or `budgets`.",
         "Your limit replaces the three tiers for that file. As a selector, this code covers the tiers too.",
         "A `CLAUDE.md` of 160 lines under `budgets: {CLAUDE.md: {lines: 150}}`.",
         _SHORTEN),
    Rule("BUDGET-SECTION", _BUDGET, "low", "size",
         "A section of a `MEMORY.md` longer than `max-section-lines`.",
         "A long section is a topic file that has not been split off yet.",
         "Sixty lines under one heading.",
         _SHORTEN),
    Rule("BUDGET-START", _BUDGET, "low", "start",
         "All that one agent loads at its start is past `max-start-chars`.",
         "Every session pays for it, imports and unscoped rules included. The finding stands on the agent's root file "
         "and names the largest sections. A commit reports it only when it crosses the limit.",
         "A short `CLAUDE.md` that imports a long `docs/setup.md`.",
         "Move what only some work needs into scoped rules, nested files or linked files. "
         "`memory-hooks what-loads --sections` shows the sizes."),
    Rule("DUPLICATE-TEXT", _BUDGET, "low", "duplicates",
         "A block or heading that one agent is given twice, in one file or in files that load together.",
         "It costs twice, and the copies drift apart. Twin files for two agents do not count.",
         "A `CLAUDE.md` that imports `AGENTS.md` and also repeats a section of it.",
         "Keep one copy."),
    Rule("STALE-NUMBER", _NUMBERS, "medium", "numbers",
         "A current claim whose metric has a newer, different value elsewhere in memory.",
         "The agent may quote either. Targets, ranges, rounded values and other subjects are not conflicts. A dated "
         "log of an upgrade replaces a version.",
         "\"4,600 downloads\" in `MEMORY.md`, and \"5.2k downloads\" in yesterday's log.",
         "Update the old value, date it, or keep the number in one place."),
    Rule("STALE-FACT", _NUMBERS, "medium", "versions values absences replaced",
         "A version, port or other value that the repository has replaced; or a path said not to exist, when it does.",
         "The agent writes code for the wrong version, or reasons from the wrong limit. The value may be in any code or "
         "settings, if the note's line shares its name or its file. A line that shares only the name's words, a "
         "dependency's step within one major version, and a value that never was right are low.",
         "\"Built with React 18\" after `package.json` moved to 19.",
         "Update the value, or name the file that holds it and drop the value. `--unsafe-fixes` writes the new one."),
    Rule("STALE-COUNT", _NUMBERS, "low", "counts replaced",
         "A count that no longer holds, or a count or section number that another document has corrected.",
         "Files, folders, packages, tests and lines are counted: whichever had that number when the line was written. "
         "A count that never was right is reported only beside the path that it counts. "
         "\"About\", \"+\" and round numbers are allowed for. In an audit, a count that is nearly right or never was "
         "is info, as is one of many files' lengths in an agent's own note.",
         "\"The workspace has six crates\" when `crates/` holds nine.",
         "Update the number, or drop it. `--unsafe-fixes` writes the new one."),
    Rule("DUPLICATE-KEY", _STRUCTURE, "medium", "structure.keys",
         "`**Key:** value` with two values in one file, for a key that can have only one.",
         "One of them is out of date. Fields of repeated entries, and labels such as Note, are not counted.",
         "`**Timezone:** UTC+8` under Profile, and `**Timezone:** UTC+1` under Schedule.",
         "Keep the true value, or say in each key whose it is."),
    Rule("DANGLING-REF", _STRUCTURE, "medium", "structure.graph",
         "An ontology relation to an entity that is never created, or was deleted.",
         "A query that follows the relation finds nothing.",
         "A `relate` record whose `to` has no `create` record.",
         "Create the entity. `--fix` drops the relation, but only from a graph that parses whole."),
    Rule("ONTOLOGY-STRUCT", _STRUCTURE, "medium", "structure.graph",
         "A malformed line of `graph.jsonl`; at info, a graph with no `schema.yaml`.",
         "Readers skip the line, or stop at it.",
         "A record that was cut off in mid-write.",
         "Repair the line: each is one JSON object with an `op`."),
    Rule("ONTOLOGY-ISOLATED", _STRUCTURE, "low", "structure.graph",
         "An ontology entity with no relation.",
         "Nothing in the graph leads to it.",
         "A `create` record whose id no `relate` record names.",
         "Relate it to something, or delete it."),
    Rule("STALE-ITEM", _STRUCTURE, "low", "structure.learnings",
         "An open `.learnings` entry not seen for `stale-days`.",
         "It was forgotten, or settled without a note. Its date is `Last-Seen`, else `Logged`, else the one in its id.",
         "`## [LRN-20240101-001]` with `**Status**: pending`.",
         "Set its status to resolved, promoted or wont_fix, or update `Last-Seen`."),
    Rule("EMPTY-HEADER", _STRUCTURE, "low", "structure.learnings",
         "A `.learnings` heading with no body and no subheading.",
         "The template was written and the lesson was not.",
         "`### Summary` directly above `### Details`.",
         "Fill it in or remove it."),
    Rule("DAILY-MEMORY-NAME", _STRUCTURE, "low", "structure.daily",
         "A name in `memory/` that tries to be a date and is not a valid `YYYY-MM-DD[-suffix].md`.",
         "The agent finds recent logs by name, and will miss this one.",
         "`memory/2026-3-4.md`.",
         "Rename the file."),
    Rule("DAILY-GAP", _STRUCTURE, "low", "structure.daily",
         "Days missing shortly before the newest daily log, where logs had been daily.",
         "The job that writes them may have been failing.",
         "A log every day for a week, none for four days, then one.",
         "Check the job, and write down anything from those days that matters."),
    Rule("ORPHAN-FILE", _STRUCTURE, "low", "structure.index",
         "An undated file that no other memory mentions, in a layout reached through a `MEMORY.md` index.",
         "Nothing tells the agent that it exists.",
         "`memory/projects.md` when no file names it.",
         "Link to it from `MEMORY.md`, or delete it."),
    Rule("FILE-MISSING", _STRUCTURE, "info", "structure.index",
         "A core file absent from an OpenClaw workspace or a memory bank that is in use.",
         "The agent starts without it.",
         "A `memory-bank/` with no `activeContext.md`.",
         "Create the file."),
    Rule("MEMORY-LOSS", _STRUCTURE, "high", "structure.loss",
         "A change that puts a placeholder where text was; at low, one that removes most of a file and moves it nowhere.",
         "An agent that rewrites a file may abridge it, and the commit is the last chance to notice.",
         "Forty lines replaced by \"[... rest unchanged ...]\".",
         "Restore the text with `git restore -p --source=HEAD`."),
    Rule("NOT-LOADED", _STRUCTURE, "medium", "structure.loading",
         "A file that looks like an agent's instructions, and that the agent will not load as it is meant to.",
         "Agents skip a wrong name, place, import or front matter without a word. It is low where the behaviour is "
         "known only at second hand, where another agent in use reads the file, or where it loads too often.",
         "`.claude/skills/ship.md`, which has to be `.claude/skills/ship/SKILL.md`.",
         "The finding names the agent and the exact change. `memory-hooks what-loads` shows what each agent sees."),
    Rule("STALE-COPY", _STRUCTURE, "low", "structure.copies",
         "An instruction file that was kept alike with another, and has fallen behind it.",
         "Each agent reads its own copy, so they are told different things.",
         "A section added to `CLAUDE.md`, and not to the `AGENTS.md` that always matched it.",
         "Copy the change over, or keep one file and import it from the other."),
    Rule("MERGE-CONFLICT", _STRUCTURE, "medium", "structure.conflicts",
         "Conflict markers in memory.",
         "The agent reads both sides as instructions.",
         "`<<<<<<< HEAD` left in `CLAUDE.md`.",
         "Keep one side, and remove the markers."),
    Rule("UNCLOSED-FENCE", _STRUCTURE, "low", "structure.fences",
         "A code fence that is never closed.",
         "The rest of the file is rendered as code, and Claude Code follows no import in it. The other rules still "
         "check that text.",
         "A fence for `markdown` that holds one for `python`, so that the last fence opens a new block.",
         "Close the fence. Put longer fences around a block that holds another."),
    Rule("UNREADABLE", EVERY_FAMILY, "high", "readable",
         "A memory file that cannot be read or decoded, is past a limit, or is a link that leaves the root.",
         "It was not checked, so the run must not pass. The other files still are.",
         "A binary file named `MEMORY.md`.",
         "Save it as text, or list it under `exclude`."),
)
# fmt: on
RULES = {rule.code: rule for rule in _TABLE}
