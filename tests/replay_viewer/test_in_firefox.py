"""The viewer's tests that depend most on the browser, gathered so that Firefox starts once.

`HOTPOD_TEST_BROWSER=firefox` runs all the others in it too.
"""

# ruff: noqa: F401
import pytest

from tests.replay_viewer.test_fold import test_the_picture_has_the_bricks_of_the_state
from tests.replay_viewer.test_hosting import (
    test_a_file_can_be_chosen_or_dropped_and_replaces_the_last,
    test_a_file_saved_another_way_plays,
    test_a_parent_hears_loading_then_ready,
)
from tests.replay_viewer.test_playing import (
    test_it_plays_by_itself_pauses_and_changes_speed,
    test_keys_seek_and_stop_at_the_ends,
    test_no_marker_covers_another_in_the_longest_match,
)
from tests.replay_viewer.test_text import (
    test_emoji_cjk_and_markup_on_every_cap_show_as_text,
    test_names_are_whole_and_readable_at_360_pixels,
)

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("browser", ["firefox"], indirect=True)]
