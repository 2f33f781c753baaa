"""A bot that plays one seat, with only the standard library.

    python examples/bot.py URL TABLE TOKEN

It takes the offer most likely to succeed, answers each question with its first option, and stops
when the fight ends.
"""

import json
import sys
import uuid
from fractions import Fraction
from urllib.error import HTTPError
from urllib.request import Request, urlopen

url, table, token = sys.argv[1:]


def call(path, command=None):
    body = command and json.dumps({**command, "id": uuid.uuid4().hex}).encode()
    with urlopen(
        Request(f"{url}/api/tables/{table}{path}", body, {"Authorization": f"Bearer {token}"})
    ) as reply:
        return json.load(reply)


def chance(offer):
    verdicts = offer["odds"]["verdicts"] if offer["odds"] else []
    return sum(Fraction(each["chance"]) for each in verdicts if each["tone"] == "good")


read = 0
while (view := call("?odds=true"))["fight"]:
    attacks = [
        each
        for each in view["offers"]
        if each["actor"] in view["fight"]["acting"] and each["group"] == "Attacks"
    ]
    command = None
    if view["questions"]:
        command = view["questions"][0]["options"][0]["command"]
    elif view["seat"]["name"] in view["waiting_for"]:
        command = max(attacks, key=chance)["command"] if attacks else {"type": "auto"}
    try:
        if command:
            call("/commands", command)
    except HTTPError as refusal:
        if refusal.code != 409:  # 409: someone else acted first, so look again.
            raise
    for entry in call(f"/log?after={read}&wait={0 if command else 1}")["entries"]:
        read = entry["number"]
        print(entry["text"])
