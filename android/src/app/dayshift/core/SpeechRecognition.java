package app.dayshift.core;

/** Turns speech into text. Like all four services, it is called and answers on the main thread. */
public interface SpeechRecognition {
  /** Why no text came. */
  enum Failure {
    NOTHING_HEARD,
    NOT_ALLOWED,
    NO_NETWORK,
    /** The phone cannot recognise English by itself, and was not allowed to go online. */
    NOT_ON_DEVICE,
    BUSY,
    UNAVAILABLE
  }

  /** Hears of one utterance, which ends with either its text or a failure. */
  interface Listener {
    void heardSoFar(String text);

    void heard(String text);

    void failed(Failure failure);
  }

  /** Listens for one utterance, in place of any other. No sound leaves unless {@code online}. */
  void listen(boolean online, Listener listener);

  /** Ends the utterance here, and still reports its text. */
  void finish();

  /** Stops, and reports nothing more. */
  void cancel();
}
