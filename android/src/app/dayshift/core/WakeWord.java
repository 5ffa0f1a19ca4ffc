package app.dayshift.core;

/** Waits for "Hey Dayshift". */
public interface WakeWord {
  /** Hears once of either outcome, after which the waiting has stopped. */
  interface Listener {
    /** {@code command} is what followed the phrase in the same breath, and may be empty. */
    void woken(String command);

    void failed(SpeechRecognition.Failure failure);
  }

  /** Starts to wait. */
  void start(boolean online, Listener listener);

  /** Stops, and reports nothing more. */
  void stop();
}
