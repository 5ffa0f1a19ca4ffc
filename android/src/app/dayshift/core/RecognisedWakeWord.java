package app.dayshift.core;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A wake word made of a recogniser that listens again and again.
 *
 * <p>Android keeps its low-power hotword detector for the phone's one assistant.
 */
public final class RecognisedWakeWord implements WakeWord, SpeechRecognition.Listener {
  /** The greeting is needed, or talk of "the day shift" would wake it. */
  private static final Pattern PHRASE = Pattern.compile(
      "(?is)\\W*(?:hey|hay|hi|hello|ok|okay)\\W+(?:day|days|de|they)\\W*shift\\b[\\s,.:;!?]*(.*)");
  private static final long PAUSE_MILLIS = 300;
  private static final int MAX_FAILURES = 6;

  private final SpeechRecognition recognition;
  private final Threads threads;
  private WakeWord.Listener listener;
  private Runnable restart;
  private int failures;
  private boolean mayGoOnline;

  /** {@code recognition} must be its own, and not the conversation's. */
  public RecognisedWakeWord(SpeechRecognition recognition, Threads threads) {
    this.recognition = recognition;
    this.threads = threads;
  }

  @Override
  public void start(boolean online, WakeWord.Listener next) {
    mayGoOnline = online;
    listener = next;
    failures = 0;
    listenSoon();
  }

  @Override
  public void stop() {
    restart = null;
    recognition.cancel();
  }

  @Override
  public void heardSoFar(String text) {}

  @Override
  public void heard(String text) {
    failures = 0;
    Matcher phrase = PHRASE.matcher(text);
    if (phrase.matches()) {
      listener.woken(phrase.group(1).trim());
    } else {
      listenSoon();
    }
  }

  @Override
  public void failed(SpeechRecognition.Failure failure) {
    failures = failure == SpeechRecognition.Failure.NOTHING_HEARD ? 0 : failures + 1;
    boolean isLasting = failure == SpeechRecognition.Failure.NOT_ALLOWED
        || failure == SpeechRecognition.Failure.NOT_ON_DEVICE;
    if (isLasting || failures >= MAX_FAILURES) {
      listener.failed(failure);
    } else {
      listenSoon();
    }
  }

  private void listenSoon() {
    restart = new Runnable() {
      @Override
      public void run() {
        if (restart == this) {
          recognition.listen(mayGoOnline, RecognisedWakeWord.this);
        }
      }
    };
    threads.later(PAUSE_MILLIS << failures, restart);
  }
}
