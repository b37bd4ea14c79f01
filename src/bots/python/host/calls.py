"""Making the calls that rockbluff posts."""

from __future__ import annotations

import os
import struct
from typing import Any, Sequence

from .agents import Seat
from .answers import (
    ITEMS,
    NAMED_ATTACKS,
    NAMED_ITEMS,
    NUMBERED_ATTACKS,
    NUMBERED_ITEMS,
    read_attack,
    read_defence,
)
from .faults import as_line

# operation, promise, own item, foe's item, attacked, spawned, cues, slot, point change, foe, points.
# CREATE has the strategy's index for the point change, and the agent's own name for the foe.
# The cues of RESPOND are those after an honest attack, and their fourth bit is the warning after a lie.
RECORD = struct.Struct("<4B2?BxI4xqQq")
RESULTS, ATTACK, DEFEND, RESPOND, CREATE, DELETE, ABANDON, END = range(8)
# The words of the mailbox, as in mailbox.rs.
BEGUN, HAS_ENDED, ANSWERED, ITEMS_CHOSEN, ASLEEP, POSTED, STAY_AWAKE, RECORDS = 0, 1, 8, 9, 10, 16, 17, 18
LARGEST_BATCH = 64
# How often to look for the next batch before going to sleep, from which waking is slow.
LOOKS = range(500)
# The ucc2010 dialect's `Attacker`, `Defender` or `Tie`, by the attacker's item and the defender's.
WINNERS = ((2, 1, 0), (0, 2, 1), (1, 0, 2))


def serve(
    strategies: Sequence[Any], rules: dict[str, Any], requests: int, replies: int, mailbox: memoryview
) -> None:
    """Answers batches until the tournament ends. One flat loop, since a call costs as much as a move."""
    units_in_a_point = rules["units_in_a_point"] * rules["fineness"]
    has_decimals, keeps_whole = units_in_a_point != 1, rules["units_in_a_point"] == 1
    seats: dict[int, Seat] = {}
    abandoned: list[Seat | None] = []
    active = None
    records = mailbox[RECORDS:].cast("B")[: LARGEST_BATCH * RECORD.size]
    batches = [records[:end] for end in range(0, len(records) + 1, RECORD.size)]
    unpack = RECORD.iter_unpack
    served = item = promised = defence = stays_awake = 0
    fault = b""
    while True:
        was_rung = False
        for _ in LOOKS if stays_awake else ():
            if mailbox[POSTED] != served:
                break
        else:
            mailbox[ASLEEP] = 1
            if not os.read(requests, 1):
                os._exit(0)
            mailbox[ASLEEP], was_rung = 0, True

        calls, served, stays_awake = served, mailbox[POSTED], mailbox[STAY_AWAKE]
        try:
            for record in unpack(batches[served - calls]) if served > calls else ():
                operation, promise, own, other, attacked, spawned, cues, slot, change, foe, points = record
                mailbox[BEGUN] = calls = calls + 1
                if operation > RESPOND:
                    seat = agent = members = answer = None
                    if operation == CREATE:
                        active = strategies[change].namespace.activate()
                        seats[slot] = strategies[change].create(foe, points)
                    elif operation == DELETE:
                        active = seats[slot].namespace.activate()
                        del seats[slot]
                    elif operation == ABANDON:
                        abandoned.append(seats.pop(slot, None))
                    else:
                        return
                    continue

                if has_decimals:
                    change, points = change / units_in_a_point, points / units_in_a_point
                    # Another strategy's cost must not turn this one's whole points into floats.
                    if keeps_whole and change.is_integer() and points.is_integer():
                        change, points = int(change), int(points)
                seat = seats[slot]
                if seat.namespace is not active:
                    active = seat.namespace.activate()
                agent = seat.agent
                members = seat.members
                is_ucc2010 = seat.is_ucc2010
                asked = seat.keywords
                if not is_ucc2010:
                    if operation == RESULTS:
                        seat.points = points
                        seat.children += spawned
                    members.points, members.children = seat.points, seat.children
                    foe = f"agent{foe:05}"

                if operation == RESULTS:
                    if not is_ucc2010 and asked is None:
                        agent.Results(foe, attacked, ITEMS[own], ITEMS[other], ITEMS[promise])
                        continue
                    more = {"point_change": change} if asked and asked.takes_change else {}
                    if not is_ucc2010:
                        agent.Results(foe, attacked, ITEMS[own], ITEMS[other], ITEMS[promise], **more)
                        continue
                    members._settled_points = points
                    seat.fights_left -= 1
                    if seat.fights_left < 0:
                        members._is_too_old = True
                    if not attacked:
                        own, other = other, own
                    agent.Results(foe, attacked, WINNERS[own][other], own, other, promise, change, **more)
                elif operation == ATTACK:
                    answer = (
                        agent.Attack(foe, **asked.attack[cues])
                        if asked and asked.attack
                        else agent.Attack(foe)
                    )
                    try:
                        item, promised = (NUMBERED_ATTACKS if is_ucc2010 else NAMED_ATTACKS)[answer]
                    except (KeyError, TypeError):
                        item, promised = read_attack(answer, is_ucc2010)
                else:
                    if operation == RESPOND:
                        promise = promised
                    heard = promise if is_ucc2010 else ITEMS[promise]
                    if asked and asked.defend:
                        if operation == RESPOND:
                            cues = cues & 3 | cues >> (item != promised) & 4
                        answer = agent.Defend(foe, heard, **asked.defend[cues])
                    else:
                        answer = agent.Defend(foe, heard)
                    try:
                        defence = (NUMBERED_ITEMS if is_ucc2010 else NAMED_ITEMS)[answer]
                    except (KeyError, TypeError):
                        defence = read_defence(answer, is_ucc2010)
        except BaseException as error:
            fault = as_line(error).encode()

        mailbox[ITEMS_CHOSEN] = 9 * item + 3 * promised + defence
        if not fault:
            mailbox[ANSWERED] = served
        if was_rung:
            line, fault = fault + b"\n", b""
            while line:
                line = line[os.write(replies, line) :]
