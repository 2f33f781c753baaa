"""Ready fights."""

from rulewright.engine import Scene

YARD = ("." * 12,) * 7

DEMO = Scene(
    "Ella against Morten",
    [
        ("Ella", {"at": (4, 3)}),
        (
            "Morten",
            {
                "at": (7, 3),
                "line": 3,
                "drives": [{"topic": "Who is the better fighter", "motivation": "proud", "rating": 4}],
            },
        ),
    ],
    YARD,
)

DUEL = Scene(
    "A duel",
    [
        (
            "Duellist",
            {"name": "Challenger", "pc": True, "side": "Challenger", "at": (4, 3), "skills": {"control": 6}},
        ),
        ("Duellist", {"at": (6, 3), "line": 2}),
    ],
)

AMBUSH = Scene(
    "An ambush on the road",
    [
        ("Ella", {"side": "The Avitches", "at": (4, 2)}),
        ("Morten", {"side": "The Avitches", "at": (4, 4), "wounds": {"left_arm": {"minor": 1}}}),
        ("Brigand", {"name": "Brigand 1", "at": (7, 1), "line": 3}),
        ("Brigand", {"name": "Brigand 2", "at": (7, 5), "line": 3}),
        ("Wrestler", {"at": (7, 3), "line": 3}),
        ("Guard", {"side": "The Avitches", "at": (2, 3), "wounds": {"head": {"major": 1}}}),
    ],
    (
        "..##....~~..",
        "............",
        "............",
        "............",
        "............",
        "............",
        ".~~....###..",
    ),
)

SCENES = DEMO, DUEL, AMBUSH
