from support.checks.parts.own import sokoban

PART = sokoban.PART.with_unseen({"pillar": "G...\n.#$.\n.$@.\n..G.", "stuck": "$.@\n..G"})
