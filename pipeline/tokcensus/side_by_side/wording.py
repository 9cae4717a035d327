"""Words the result of `compare`: the verdict in one line, and then what it rests on."""

from tokcensus.comparison.causes import part_name
from tokcensus.comparison.changes import labelled, template_lines, token_lines, value_lines
from tokcensus.comparison.results import TIE, Difference
from tokcensus.comparison.wording import difference_title, example, main_differences
from tokcensus.escaping import shortened
from tokcensus.report.formats import counted
from tokcensus.side_by_side.result import CompareResult, Side


def compare_lines(result: CompareResult) -> list[str]:
    return [
        verdict_line(result),
        *labelled("A", _described(result.a)),
        *labelled("B", _described(result.b)),
        *change_lines(result),
    ]


def verdict_line(result: CompareResult) -> str:
    if result.verdict == "differs":
        return f"Different: {what_differs(result)}."
    ties = ", but for ties between equally good splits" * bool(result.differences)
    settings = f" B has another {', '.join(one.name for one in result.settings)}." * bool(result.settings)
    if result.verdict == "extends":
        return f"B is A plus {what_is_added(result)}, with no id moved{ties}.{settings}"
    return f"The same: all tokens and {counted(result.texts, 'text')} have the same ids{ties}.{settings}"


def what_is_added(result: CompareResult) -> str:
    roles = " and ".join(f"a {change.name}" for change in result.special_tokens)
    return counted(len(result.added), "token") if result.added else roles or "a special token"


def what_differs(result: CompareResult) -> str:
    groups = {"moved": result.moved, "removed": result.removed, "added": result.added}
    parts = [f"{counted(len(tokens), 'token')} {fate}" for fate, tokens in groups.items() if tokens]
    others = [part_name(step.part) for step in result.steps]
    others += [change.name for change in result.special_tokens] + ["chat template"] * bool(
        result.chat_templates
    )
    shown = [found for found in result.differences if found.parts != [TIE]]
    if others and not (result.moved or result.removed):
        parts.append(f"another {', '.join(dict.fromkeys(others))}")
    elif shown and not (result.moved or result.removed):
        parts.append(difference_title(shown[0]).lower())
    return "; ".join([*parts, *result.other_changes])


def change_lines(result: CompareResult, labels: tuple[str, str] = ("A", "B")) -> list[str]:
    def shown(title: str, found: Difference) -> list[str]:
        return ["", title, *(f"  {line}" for line in example(found, labels))]

    lines = [
        *token_lines(result),
        *(line for step in result.steps for line in labelled(part_name(step.part), step.detail)),
        *value_lines("special token", result.special_tokens),
        *template_lines(result.chat_templates),
        *value_lines("setting", result.settings),
    ]
    is_listed = result.special_tokens or result.moved
    for found in main_differences(result.differences):
        if found.aspect == "special tokens" and is_listed:
            continue
        lines += shown(f"{difference_title(found)} ({found.cause}: {shortened(found.detail, 120)})", found)
    for found in main_differences(result.effects_of_added if result.verdict == "extends" else []):
        lines += shown("Ordinary text that has an added token in it gets other ids", found)
    if result.verdict == "differs" and all(found.parts == [TIE] for found in result.differences):
        lines += ["", f"None of the {counted(result.texts, 'text')} shows it."]
    return lines


def _described(side: Side) -> str:
    loaded = f"{side.loaded_class} under transformers {side.transformers}"
    return f"{side.name}: {counted(side.tokens, 'token')}, {loaded}"
