"""Joins the lines that a narrow page or the C64's screen has broken in two."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from c64emu.formats.draft import NUMBERED, Draft, Edit, SourceLine
from c64emu.formats.languages import COMMENT, FENCE
from c64emu.formats.lines import MAX_LINE_NUMBER
from c64emu.formats.patterns import regex
from c64emu.formats.spelling import ANY_CASE, STATEMENT_KEYWORDS, Kind, Part
from c64emu.formats.statements import has_basic, is_sound
from c64emu.formats.tokenizer import MAX_LINE_CHARACTERS, plain_signs

SCREEN_WIDTHS = (40, 80)
_NARROWEST_PAGE = 22  # columns, those of a VIC-20's screen
_MOST_PIECES = 20  # of a wrapped line; each number of them is tried, which takes time
_STATEMENT_WORDS = "|".join(map(re.escape, STATEMENT_KEYWORDS))
_START = regex(rf"\?|{_STATEMENT_WORDS}|[a-z][a-z0-9]*[$%]? *[=(]|(?-i:[a-z]+[A-Z])", re.IGNORECASE)  # of a statement
_WORD = regex(r"(?!then|to(?![a-z])|step|and|or|go *to|gosub)[a-z]", re.IGNORECASE)
_AFTER_A_LISTING = regex(rf"{FENCE.pattern}|\s*ready\.\s*$", re.IGNORECASE)
_SIGNS_OF_CODE = regex(r'[":;=$,(){]|^[\s0-9]+$')
_SIGNS_OF_COMMAND = regex(r'["=$(]|[0-9],[0-9]')  # fewer, as they must tell another BASIC's command from prose
_TAKES_SIGNS = regex(r"(?:.*(?::|then))?\s*(?:\?|print|input|get)[^:]*", re.IGNORECASE)  # a ; or # may come next
_TWO_WORDS = regex(r"[a-z],? +[a-z]", re.IGNORECASE)


def _statements(text: str) -> str:
    return match[2] if (match := NUMBERED.match(text)) else text


def _last_part(text: str) -> Part:
    return [Part(Kind.CODE, ""), *ANY_CASE.split(plain_signs(text[:MAX_LINE_CHARACTERS]))][-1]


def _is_in_quotes(text: str) -> bool:
    kind, last = _last_part(text)
    return kind is Kind.STRING and last.count('"') == 1


def _ascending(numbers: dict[int, int]) -> list[int]:
    """The keys of the longest run of values that rise, not necessarily side by side."""
    ends: list[int] = []  # for each length, the lowest value that ends such a run
    lengths = []
    for number in numbers.values():
        lengths.append(length := bisect_left(ends, number))
        ends[length : length + 1] = [number]
    keys: list[int] = []
    for key, length in zip(reversed(numbers), reversed(lengths), strict=True):
        if length == len(ends) - len(keys) - 1:
            keys.append(key)
    return keys[::-1]


def _is_new_line(match: re.Match[str], fits: bool, above: str) -> bool:
    """Whether digits are a line number. The rest of a line may start with some too. `fits` says they are in order."""
    rest, is_spaced = match[2].strip(), match.end(1) < match.start(2)
    if fits and rest and is_spaced and not match.start(1):
        return True
    is_statement = bool(_WORD.match(rest))  # perhaps with a slip, or a keyword of another BASIC
    if not is_sound(_statements(above)):
        return fits and is_statement
    if is_statement and not match.start(1) and (fits or not _is_in_quotes(above)):
        return True
    if not rest:
        return fits and not above.rstrip().endswith(",")
    return is_sound(rest) and (fits or is_spaced or rest[0].isalpha())


def _is_statement(text: str) -> bool:
    return bool(_START.match(text)) and is_sound(text)


def _is_sure_line(match: re.Match[str], fits: bool, above: str) -> bool:
    """As `_is_new_line`, under a row that is full. The statement may be another BASIC's, if its number is in order."""
    if _is_statement(match[2]):
        return True
    if not fits or match.end(1) == match.start(2) or _is_in_quotes(above):
        return False
    return bool(_WORD.match(match[2])) or (match[2].startswith(":") and is_sound(_statements(above)))


def _heads_line(below: Sequence[SourceLine], above: str) -> bool:
    """Whether a number alone is that of the statement under it, which had no room beside it."""
    return any(_START.match(source.text) for source in below) and is_sound(_statements(above))


def _starts_statement(text: str, below: Sequence[SourceLine]) -> bool:
    """The break may lie within the first word."""
    return bool(_START.match("".join([text, *(source.text for source in below)]).lstrip(": "))) or has_basic(text)


def _had_no_room(above: str, below: str, margin: int) -> bool:
    """Whether a row had to end where it does, as the next word would have crossed the margin."""
    return 0 < margin < len(above) + 1 + len(below.split()[0])


def _has_words(text: str) -> bool:
    return any(kind is Kind.CODE and _TWO_WORDS.search(part) for kind, part in ANY_CASE.split(text))


def _may_continue(above: str, comment: str) -> bool:
    """Whether a line that starts like a comment, with ; or #, makes sense as the rest of the one above."""
    if _last_part(above).kind is Kind.REMARK:
        return True
    if not is_sound(_statements(above + comment)) or _has_words(comment):
        return False
    code = "".join(part for kind, part in ANY_CASE.split(_statements(above)) if kind is not Kind.STRING)
    return bool(_TAKES_SIGNS.fullmatch(code))


def _groups(
    sources: Sequence[SourceLine], is_wrapped: bool, width: int | None = None, margin: int = 0
) -> Iterator[list[SourceLine]]:
    """Each numbered line of BASIC with the lines right under it that may be its rest, if it has any.

    Where lines are known to be cut at a `width`, anything but a sure new line continues one that fills it. Where they
    are known to be wrapped at a `margin`, what had no room above may start like a comment or a line's number.
    """
    matches = [NUMBERED.match(source.text) for source in sources]
    numbers = {
        index: int(match[1][:9])
        for index, match in enumerate(matches)
        if match and (_START.match(match[2]) or match[2].rstrip() == ":")
    }
    sure = _ascending(numbers)
    bounds = [-1, *(numbers[index] for index in sure), MAX_LINE_NUMBER + 1]
    widest = max((len(sources[index].text) for index in sure), default=0)
    group: list[SourceLine] = []
    for index, (source, match) in enumerate(zip(sources, matches, strict=True)):
        at = bisect_left(sure, index)
        if group and sure[at : at + 1] != [index] and source.text.strip() and len(group) <= _MOST_PIECES:
            above = "".join(piece.text for piece in group)
            fits = bool(match and bounds[at] < int(match[1][:9]) < bounds[at + 1])
            room = width - len(group[-1].text) if width else None  # 1 if a space in the last column was dropped
            is_full = room == 0 or (room == 1 and match and not fits)
            overflows = _had_no_room(group[-1].text, source.text, margin)
            is_misplaced = match and overflows and not fits and not _is_statement(match[2])
            if match and not match[2] and fits and _heads_line(sources[index + 1 : index + 2], above):
                is_rest = False
            elif is_misplaced or (is_full and not (match and _is_sure_line(match, fits, above))):
                is_rest = True
            elif match and not (match[2] or is_wrapped) and len(group[-1].text) + 1 + len(match[1]) <= widest:
                is_rest = not is_sound(_statements(above))  # a number alone, for which the line above had room
            elif match:
                is_rest = not _is_new_line(match, fits, above)
            else:
                stands_apart = COMMENT.match(source.text) or _AFTER_A_LISTING.match(source.text)
                is_rest = not stands_apart or not is_sound(_statements(above))
                is_rest |= _is_in_quotes(above) and '"' in source.text
                if (overflows or is_wrapped) and COMMENT.match(source.text):
                    is_rest |= _may_continue(above, source.text)
            if is_rest:
                group.append(source)
                continue
        if len(group) > 1:
            yield group
        is_basic = match and (
            is_wrapped
            or _starts_statement(match[2], sources[index + 1 : index + 2])
            or (margin and _SIGNS_OF_COMMAND.search(match[2]))
        )
        group = [source] if is_basic else []
    if len(group) > 1:
        yield group


def _fixed_width(groups: Sequence[Sequence[SourceLine]]) -> int | None:
    """The column at which lines were cut, even within a word, or None if they were broken between words."""
    widths = [len(source.text) for group in groups for source in group[:-1]]
    widest = max(widths)
    full = widths.count(widest)
    is_fixed = 2 * full > len(widths) > 1 or (widest in SCREEN_WIDTHS and 3 * full > len(widths))
    return widest if is_fixed else None


class _Layout(NamedTuple):
    width: int | None
    indent: int  # of the rest of a line
    gap: str = ""  # what stood at a break in code, if lines were broken between words


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _joined(group: Sequence[SourceLine], layout: _Layout) -> Draft:
    """The pieces as one line, with the spaces that were lost at the breaks, and without those that were added."""
    edits = []
    whole = Draft(*group)
    at = 0
    for above, below in pairwise(group):
        at += len(above.text)
        if layout.width:
            edits.append(Edit(at, at + layout.indent, " " * (layout.width - len(above.text))))
        else:
            in_text = _last_part(whole.text[:at]).kind in (Kind.STRING, Kind.REMARK)
            in_escape = whole.text.rfind("{", 0, at) > whole.text.rfind("}", 0, at)
            at_escape = in_escape or above.text.endswith(("}", '"')) or below.text.lstrip().startswith(("{", '"'))
            gap = "" if at_escape or above.text.endswith(" ") else " " if in_text else layout.gap
            edits.append(Edit(at, at + _indent(below.text), gap))
    return whole.edited(edits)


def _is_rest(above: str, below: str) -> bool:
    """Whether a line, which makes sense after the one above, is more likely its rest than a note.

    It is if the line above is unfinished, or if it looks like code itself.
    """
    kind = _last_part(above).kind
    if _is_in_quotes(above):
        return '"' in below
    if kind is Kind.REMARK or _statements(above).strip()[1:].endswith(":") or not is_sound(_statements(above)):
        return True
    return bool(_SIGNS_OF_CODE.search(below)) and not _has_words(below)


class Wraps(NamedTuple):
    """The two ways to read a file's lines that have no number. Both may make sense, or neither."""

    joined: list[Draft]  # as the rests of wrapped lines: each such line, made whole
    are_lines: bool  # as lines of their own: whether each is sound as it stands


def _longest_sound(group: Sequence[SourceLine], layout: _Layout) -> Draft | None:
    """The line made of as many pieces as make sense. Prose may follow them."""
    unpadded = layout._replace(width=None)  # a short line may not have been padded
    layouts = dict.fromkeys((layout, unpadded, unpadded._replace(gap=" ")))
    drafts = (_joined(group[:size], one) for size in range(len(group), 1, -1) for one in layouts)
    return next((draft for draft in drafts if is_sound(_statements(draft.text))), None)


def _is_plain_rest(draft: Draft, width: int | None) -> bool:
    """Whether the pieces clearly belong together. Two of them do not fill the same width by chance."""
    *above, last = (source.text for source in draft.sources)
    return (len(above) > 1 and all(len(text) == width for text in above)) or _is_rest("".join(above), last)


def _stand_alone(sources: Sequence[SourceLine]) -> bool:
    return all(is_sound(_statements(source.text)) and not _is_in_quotes(source.text) for source in sources)


def _is_full(draft: Draft, margin: int) -> bool:
    return all(_had_no_room(above.text, below.text, margin) for above, below in pairwise(draft.sources))


def _margin(sources: Sequence[SourceLine], joined: Sequence[Draft] = ()) -> int:
    """The width of the widest row of the listing."""
    rows = chain(filter(lambda source: NUMBERED.match(source.text), sources), *(draft.sources for draft in joined))
    return max((len(row.text) for row in rows), default=0)


def _overflowed(group: Sequence[SourceLine], layout: _Layout, margin: int) -> Draft | None:
    """The line made of the pieces that had no room above and are no prose, whether it is sound or not."""
    size = 1
    if all(len(source.text) < margin for source in group[:-1]):  # so no word was cut
        layout = layout._replace(gap=" ")
    while size < len(group) and _had_no_room(group[size - 1].text, below := group[size].text, margin):
        above = _joined(group[:size], layout).text
        is_text = _last_part(above).kind is Kind.REMARK or _is_in_quotes(above)
        if _has_words(below) and not (is_text or _SIGNS_OF_COMMAND.search(below)):
            break
        size += 1
    return _joined(group[:size], layout) if size > 1 else None


def _join_all(sources: Sequence[SourceLine], layout: _Layout, margin: int) -> list[Draft]:
    """The broken lines of a listing that is known to be wrapped."""
    joined = []
    for group in _groups(sources, False, layout.width, margin):
        sound = _longest_sound(group, layout)
        if sound and not (_is_plain_rest(sound, layout.width) or _is_full(sound, margin)):
            sound = None
        if drafts := list(filter(None, (sound, _overflowed(group, layout, margin)))):
            joined.append(max(drafts, key=lambda draft: len(draft.sources)))
    return joined


def _warn_of_rest(source: SourceLine, fate: str) -> None:
    source.warn(f"{source.excerpt} {fate}; if it is the rest of the line above, use --dialect wrapped")


def _laid_out(sources: Sequence[SourceLine], is_wrapped: bool, margin: int) -> tuple[list[list[SourceLine]], _Layout]:
    groups = list(_groups(sources, is_wrapped, margin=margin))
    if width := _fixed_width(groups) if groups else None:
        groups = list(_groups(sources, is_wrapped, width, margin))
    return groups, _Layout(width, min((_indent(source.text) for group in groups for source in group[1:]), default=0))


def _is_cut(above: str, below: str, margin: int) -> bool:
    """Whether a row overflows into one that is neither BASIC, nor prose, nor a comment."""
    if not (NUMBERED.match(above) and below.strip() and _had_no_room(above, below, margin)) or len(below) > margin:
        return False
    is_line = (match := NUMBERED.match(below)) and (match.end(1) < match.start(2) or _WORD.match(match[2]))
    is_code = _SIGNS_OF_CODE.search(below) and not (_has_words(below) or COMMENT.match(below) or FENCE.match(below))
    return bool(is_code and not is_line and not is_sound(_statements(above)) and not is_sound(_statements(below)))


def find_wraps(sources: Sequence[SourceLine], is_wrapped: bool = False) -> Wraps:
    """`is_wrapped` says that text right under a numbered line is always its rest."""
    margin = _margin(sources)
    if is_wrapped:
        groups, layout = _laid_out(sources, True, margin)
        return Wraps([_joined(group, layout) for group in groups], False)
    wraps = _sound_wraps(sources)
    # Another BASIC's commands are not sound however they are joined, so there only the shape of the page tells.
    cuts = (_is_cut(above.text, below.text, margin) for above, below in pairwise(sources))
    if not (wraps.joined or wraps.are_lines) and margin >= _NARROWEST_PAGE and sum(cuts) > 1:
        return Wraps(_join_all(sources, _laid_out(sources, False, margin)[1], margin), False)
    return wraps


def _sound_wraps(sources: Sequence[SourceLine]) -> Wraps:
    """Going by the lines that are sound BASIC once they are joined."""
    groups, layout = _laid_out(sources, False, 0)
    if not groups:
        return Wraps([], False)
    width = layout.width
    # Under the last line there may be prose, and that is a sound reading too, if the line is whole without it.
    last = groups[-1]
    has_more = any(NUMBERED.match(source.text) for source in sources[sources.index(last[-1]) + 1 :])
    tail = None if has_more or not _stand_alone(last[:1]) else _longest_sound(groups.pop(), layout)
    sound = [draft for group in groups if (draft := _longest_sound(group, layout))]
    plain = [draft for draft in sound if _is_plain_rest(draft, width)]
    are_lines = bool(groups) and all(map(_stand_alone, groups))
    if are_lines:
        return Wraps(sound if len(plain) == len(groups) else [], True)
    if plain:
        return Wraps(_join_all(sources, layout, _margin(sources, plain)), False)
    if tail and _is_plain_rest(tail, width) and _last_part(last[0].text).kind is not Kind.REMARK:
        if NUMBERED.match(last[1].text):
            return Wraps([tail], are_lines=not width and _stand_alone(last))
        if not is_sound(last[1].text):
            _warn_of_rest(last[1], "was skipped")
    return Wraps([], False)


def whole_lines(sources: Sequence[SourceLine], joined: Sequence[Draft]) -> list[Draft]:
    """All the lines of a file, with the joined ones in place of their pieces."""
    whole = {id(draft.sources[0]): draft for draft in joined}
    rests = {id(source) for draft in joined for source in draft.sources[1:]}
    return [whole.get(id(source)) or Draft(source) for source in sources if id(source) not in rests]


def check_joins(joined: Sequence[Draft]) -> None:
    for draft in joined:
        if len(draft.sources) > _MOST_PIECES:
            raise draft.sources[0].refusal(f"it is wrapped over more than {_MOST_PIECES} lines; join some of them")
    # Where a string is broken, and nothing shows how, a space may or may not have stood there.
    if len(joined) == 1 and not _fixed_width([joined[0].sources]):
        first, second = joined[0].sources[:2]
        if _is_in_quotes(first.text) and first.text[-1].isalnum() and second.text.lstrip()[0].isalnum():
            advice = "if it had none, join the two yourself"
            second.warn(f"{second.excerpt} was joined to the string above with a space; {advice}")


def warn_of_rests(lines: Sequence[Draft]) -> None:
    """Point out the first comment or misplaced number that stands where the rest of a wrapped line would."""
    joined = [draft for draft in lines if len(draft.sources) > 1]
    margin = _margin([draft.sources[0] for draft in lines], joined)
    if margin < _NARROWEST_PAGE and not joined:
        return
    numbers = {index: int(match[1][:9]) for index, draft in enumerate(lines) if (match := NUMBERED.match(draft.text))}
    in_order = set(_ascending(numbers))
    comments, doubtful = 0, []
    for index in numbers:
        if index + 1 in in_order or index + 1 == len(lines) or not lines[index + 1].text.strip():
            continue
        above, below = lines[index], lines[index + 1].sources[0]
        overflows = _had_no_room(above.sources[-1].text, below.text, margin)
        is_code = _last_part(above.text).kind is Kind.REMARK or not _has_words(below.text)
        if index + 1 in numbers and overflows and is_code and not _is_statement(_statements(below.text)):
            _warn_of_rest(below, "was taken for a line of its own")
            return
        if COMMENT.match(below.text):
            comments += 1
            if (overflows or joined) and _may_continue(above.text, below.text):
                doubtful.append(below)
    if 2 * len(doubtful) > comments:  # or else the listing has real comments
        _warn_of_rest(doubtful[0], "was skipped as a comment")
