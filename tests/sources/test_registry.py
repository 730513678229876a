from tests.support.world import GROWTH

PLUGIN = """
from quoth.sources.backend import Hit


class Almanac:
    def __init__(self, settings, http):
        pass

    async def search(self, query):
        return [Hit("https://almanac.example/norwind", "Almanac", text="Norwind revenue comes from turbines.")]
"""


def test_a_back_end_from_an_entry_point_is_fused_with_the_web(world, tmp_path, monkeypatch):
    (tmp_path / "almanac_plugin.py").write_text(PLUGIN)
    (info := tmp_path / "almanac-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: almanac\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[quoth.sources]\nalmanac = almanac_plugin:Almanac\n")
    monkeypatch.syspath_prepend(tmp_path)
    world.page("report", GROWTH)
    world.model.will("It grew 3.1 % {{3.1}}. It sells turbines {{turbines}}.")
    result = world.ask(sources=["web", "almanac"])
    assert ({each.title for each in result.passages}, result.usage.searches) == ({"report", "Almanac"}, 2)
