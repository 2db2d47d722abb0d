import pytest

TAXONOMY = [
    ("柴犬", "日本犬"),
    ("秋田犬", "日本犬"),
    ("日本犬", "犬"),
    ("プードル", "犬"),
    ("犬", "動物"),
    ("犬", "ペット"),
    ("三毛猫", "猫"),
    ("猫", "動物"),
    ("猫", "ペット"),
    ("動物", "生き物"),
    ("ペット", "生き物"),
    ("ツバメ", "動物"),
    ("うどん", "麺料理"),
    ("そば", "麺料理"),
    ("麺料理", "料理"),
    ("釜飯", "料理"),
    ("一之船入", "高瀬川"),
    ("高瀬川", "川"),
    ("小説", "作品"),
    ("PC", "機械"),
    ("パソコン", "機械"),
    *((name, "記号") for name in ("007", "NULL", "1.10", "2024", "Crohn's", "[b]x", "C++")),
]


@pytest.fixture
def draw(base):
    """Write edges straight into the graph: (from, type, to, properties)."""

    def draw(edges):
        base.graph.write(
            """
            UNWIND $edges AS edge
            MERGE (a:Term {name: edge[0]})
            MERGE (b:Term {name: edge[2]})
            CREATE (a)-[r:$(edge[1])]->(b) SET r = edge[3]
            """,
            edges=[list(edge) for edge in edges],
        )

    return draw


@pytest.fixture
def small(base, draw):
    """A knowledge base with something of every kind."""
    base.add_pairs(TAXONOMY, source="sample")
    guess = {"method": "ranker", "neighbours": ["釜飯"]}
    draw(
        [
            ("イヌ", "ALIAS_OF", "犬", {}),
            ("高瀬川", "IS_A", "小説", {"qualified": True, "senses": ["小説"]}),
            ("深川めし", "SIMILAR_TO", "釜飯", {"weight": 0.8, "measure": "dds"}),
            ("深川めし", "SIMILAR_TO", "うどん", {"weight": 0.5, "measure": "dds"}),
            ("深川めし", "SIMILAR_TO", "ツバメ", {"weight": 0.25, "measure": "dds"}),
            ("深川めし", "SIMILAR_TO", "そば", {"weight": 0.9, "measure": "cds"}),
            ("深川めし", "ACQUIRED", "料理", {"score": 0.9, "probability": 0.9, **guess}),
            ("きしめん", "ACQUIRED", "麺料理", {"score": 0.6, "probability": 0.6, **guess}),
            ("甲斐犬", "ACQUIRED", "日本犬", {"score": 3.0, "method": "yamada"}),
            ("深川めし", "REJECTED", "動物", {}),
        ]
    )
    base.graph.write("MATCH (b:KnowledgeBase) SET b += {k: 3, smin: 0.0, d: 0.5, measure: 'dds'}")
    return base
