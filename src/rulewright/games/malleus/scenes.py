"""Ready fights: the demo, the sample duel, and others that between them use every rule."""

from rulewright.engine import Scene

DEMO = Scene(
    "Thugs in the cellar",
    [
        ("Dourli", {"at": (4, 3), "defence": "Block"}),
        ("Roslyn", {"at": (4, 4), "defence": "Dodge"}),
        ("Mophissius", {"at": (4, 5)}),
        ("Thug", {"name": "Thug 1", "at": (5, 3)}),
        ("Thug", {"name": "Thug 2", "at": (5, 4)}),
        ("Orc Raider", {"at": (8, 4), "line": 4}),
        ("Warg", {"at": (5, 5)}),
    ],
    (
        "############",
        "#..w....w..#",
        "#..........#",
        "#......~~..#",
        "#......~....",
        "#..........#",
        "#..w....w..#",
        "#####..#####",
    ),
)

DUEL = Scene(
    "A duel",
    [
        (
            "",
            {
                "name": "Duellist",
                "pc": True,
                "side": "Heroes",
                "full": {"stamina": 4, "health": 4, "mettle": 1},
                "abilities": {"Strength": 0, "Speed": 0, "Sword Strike": 3, "Dodge": 3},
                "successes": {"Dodge": 3, "Sword Strike": 3},
                "weapons": ["Broad sword"],
                "defence": "Dodge",
                "at": (4, 3),
            },
        ),
        ("Goblin", {"at": (5, 3)}),
    ],
)

FORD = Scene(
    "Raiders at the ford",
    [
        (
            "Dourli",
            {"at": (1, 3), "line": -8, "row": "front", "gains": ["Martial"], "promotions": ["Martial ≤ 3"]},
        ),
        (
            "Roslyn",
            {
                "at": (1, 4),
                "line": -8,
                "weapons": ["Heavy crossbow", "Broad sword"],
                "unready": ["Heavy crossbow"],
            },
        ),
        ("Mophissius", {"at": (0, 3), "line": -8, "row": "back", "abilities": {"Ignis": 2, "Aegis": 1}}),
        ("Goblin", {"name": "Goblin archer", "weapons": ["Short bow", "Dagger"], "at": (10, 1), "line": 1}),
        ("Orc Raider", {"at": (9, 4)}),
        ("Warg", {"tags": ["Fearsome", "Ungainly"], "at": (11, 6), "line": 6}),
    ],
    (
        ".....~~..w..",
        "..b..~~..w..",
        ".....~~.....",
        "......~.....",
        ".....~......",
        ".bb..~~..#..",
        ".....~~..#..",
        ".....~~.....",
    ),
)

CRYPT = Scene(
    "The strigoi’s crypt",
    [
        (
            "Dourli",
            {
                "at": (3, 3),
                "tags": ["Deaf", "Prone", "dwarf"],
                "task": {
                    "name": "raising the portcullis",
                    "standard": 2,
                    "move": 2,
                    "minor": 2,
                    "ability": "Strength",
                    "collective": True,
                    "interruptible": True,
                },
            },
        ),
        ("Roslyn", {"at": (3, 4), "tags": ["Dazed", "Poisoned", "halfling"]}),
        ("Mophissius", {"at": (2, 4), "stamina": 0, "health": 0, "tags": ["Dazed", "Dying", "Prone"]}),
        ("Strigoi", {"tags": ["Fast", "Fearless", "Vulnerable[fire]"], "at": (5, 4)}),
    ],
)

SCENES = DEMO, DUEL, FORD, CRYPT
