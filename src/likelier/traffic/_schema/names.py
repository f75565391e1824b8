"""What a column's name suggests: its role, and the unit of its numbers."""

import re
from collections.abc import Sequence
from functools import cache

from .._formats import bare

# Letter case and whatever is no letter are ignored. Earlier names win.
_OBVIOUS = {
    "time": "starttime start starttimestamp startdatetime startedat started callstart "
    "callstarttime intervalstart timestamp datetime calldatetime calldate calltime eventtime time "
    "startdate date begin begintime createdat created receivedat received ts when",
    "date": "startdate calldate date day",
    "clock": "starttime calltime time timeofcall timeofday start clock",
    "interval": "interval intervalstart intervaltime timeinterval period timeslot slot halfhour "
    "hour hourofday from",
    "end date": "enddate stopdate",
    "end": "endtime end stoptime stop endtimestamp enddatetime endedat ended callend callendtime",
    "duration": "duration callduration totalduration length calllength dur airtime holdingtime "
    "calltime",
    "talk": "talk talktime talking talkduration billsec service servicetime servetime sertime "
    "handletime",
    "wait": "wait waittime waiting waitingtime queuetime queuewait queuewaittime timeinqueue "
    "waitduration queueduration",
    "wrap": "wrap wrapup wraptime wrapuptime acw acwtime aftercallwork aftercallworktime",
    "agent": "agent agentid agentname",
    "group": "group talkgroup groupid talkgroupid tgid tg groupname queue queuename callee "
    "skill skillname split department team",
    "caller": "caller callerid callingnumber radio radioid unit unitid src source from user userid",
    "label": "label name groupname alphatag alias title description",
    "site": "site siteid tower cell cellid trunk",
    "count": "offered callsoffered offeredcalls contactsoffered offer nco contactsqueued "
    "contactsincoming callspresented presented callsreceived received inboundcalls incomingcalls "
    "totalcalls calls callvolume volume contacts callcount ncalls numcalls numberofcalls count",
    "answered": "answered callsanswered answeredcalls answer handled callshandled handledcalls "
    "contactshandled interactionshandled acdcalls nch",
    "abandoned": "abandoned callsabandoned abandonedcalls contactsabandoned abandon abandons "
    "abncalls abancalls abandonrate abandonmentrate abandonedrate abandonpct abandonedpct",
    "handle_time": "aht averagehandletime avghandletime avghandle averagehandlingtime "
    "avghandlingtime meanhandletime handletime totalhandletime totalhandle",
    "service_level": "servicelevel sl sla svl servicelevelpct slpct",
}
# Weaker signs, sought among a name's words.
_WORDS = {
    "time": r"\b(start|begin|initiat|originat|arriv|setup)",
    "end": r"\b(end|stop|disconnect|finish|hang ?up|release)",
    "duration": r"\b(duration|length)\b",
    "talk": r"\btalk(?! ?group)|\bser(vice)? time|\bconversation time",
    "wait": r"\bwait|\b(queue|q) time|\bring(ing| time)",
    "wrap": r"\bwrap|\bacw\b|\bafter (call|contact)",
    "hold": r"\bhold",
    "agent": r"\b(agent|server|operator)s?$",
    "count": r"\boffered\b",
    "handle_time": r"\baht\b|\bhandl(e|ing) time",
    "service_level": r"\bservice level|^sla?\b",
    "mean": r"\b(avg|average|mean|aht|att)\b",
    "total": r"\b(total|sum|tot)\b",
    "percent": r"%|\b(pct|percent|percentage|rate)\b",
}
_UNIT_WORDS = {
    "s": "s sec secs second seconds hhmmss hmmss mmss",
    "ms": "ms msec millis milliseconds",
    "min": "min mins minute minutes",
    "h": "h hr hrs hours hhmm",
}
_UNITS = {word: unit for unit, words in _UNIT_WORDS.items() for word in words.split()}
_LENGTHS = ("duration", "talk", "wait", "wrap", "handle_time")


def obvious(role: str, columns: Sequence[str]) -> list[str]:
    """List the columns that have one of a role's usual names, the likeliest first."""
    rank = {name: at for at, name in enumerate(_names(role))}
    return sorted((c for c in columns if _letters(c) in rank), key=lambda c: (rank[_letters(c)], c))


def says(sign: str, name: str) -> bool:
    """Tell whether a name has a word of some sign."""
    return sign in _WORDS and re.search(_WORDS[sign], " ".join(_words(name))) is not None


def suggestive(role: str, columns: Sequence[str]) -> list[str]:
    """List the obvious columns, and then those with only a word of the role in their names."""
    return list(dict.fromkeys([*obvious(role, columns), *(c for c in columns if says(role, c))]))


def unit_in(name: str) -> str | None:
    """Read the unit in a name such as ``wait_ms``, ``talkSeconds`` or ``DURATIONMS``."""
    joined = (_names(role).get(_letters(name)) for role in _LENGTHS)
    return next(filter(None, joined), None) or _UNITS.get(["", *_words(name)][-1])


@cache
def _names(role: str) -> dict[str, str | None]:
    """Give a role's names, each with the unit that it states."""
    stems = _OBVIOUS[role].split()
    units = _UNITS if role in _LENGTHS else {}
    joined = {
        stem + link + word: unit
        for stem in stems
        for link in ("", "in")
        for word, unit in units.items()
    }
    alone = {"seconds": "s", "secs": "s", "minutes": "min"} if role == "duration" else {}
    return {**dict.fromkeys(stems), **joined, **alone}


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|%", name)]


def _letters(name: str) -> str:
    return re.sub(r"(utc|local)$", "", bare(name))
