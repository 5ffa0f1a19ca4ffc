# dayshift-voice, from a few clips through the real Whisper model, which it downloads.

OUTSIDE_PARTS+=" voice"

voice_needs() {
  need_python base
  have sox || apt_install SoX sox
}

voice_steps() { step "voice, from sound" python_tests base tests/voice; }
