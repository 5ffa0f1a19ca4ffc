import unittest

from public_items import lacking, members, read, written

PAGE = """
<span id="structfield.title"></span><section id="impl-Todo"><section id="method.new">
<h2 id="trait-implementations"><section id="impl-From%3CRow%3E-for-Todo"><section id="method.from">
<h2 id="synthetic-implementations"><section id="impl-Freeze-for-Todo">
"""


class PublicItems(unittest.TestCase):
    def test_a_page_gives_its_own_members_and_traits(self) -> None:
        self.assertEqual(members(PAGE), {"title", "new", "+From"})

    def test_a_lost_item_or_member_is_named_and_a_new_one_is_not(self) -> None:
        before = read("a::B (struct) x y\na::c (fn)\na::D (enum) E\n")
        after = read("a::B (struct) x z\na::D (enum) E F\n")
        self.assertEqual(written(lacking(before, after)), "a::B (struct) y\na::c (fn)\n")
