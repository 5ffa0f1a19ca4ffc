# The terminal UI, as a person drives it in tmux.

OUTSIDE_PARTS+=" director"

director_needs() {
  have tmux || apt_install tmux tmux
  need_node_modules
}

director_steps() { step "director in tmux" node_tests 1 'tests/team/director/*.test.js'; }
