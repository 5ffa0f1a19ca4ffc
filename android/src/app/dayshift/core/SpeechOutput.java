package app.dayshift.core;

/** Text to speech. */
public interface SpeechOutput {
  /** Hears how one utterance ended. */
  interface Listener {
    void ended(boolean wasSpoken);
  }

  /** Says {@code text}, in place of anything else. It stays on the phone unless {@code online}. */
  void speak(String text, boolean online, Listener listener);

  /** Falls silent, and reports nothing more. */
  void stop();
}
