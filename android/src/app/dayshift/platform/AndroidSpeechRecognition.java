package app.dayshift.platform;

import android.content.Context;
import android.content.Intent;
import android.os.Bundle;
import android.speech.RecognitionListener;
import android.speech.RecognizerIntent;
import android.speech.SpeechRecognizer;
import app.dayshift.core.SpeechRecognition;
import app.dayshift.core.Threads;
import java.util.List;

/** The phone's own recogniser. Each utterance gets a new one, so no late event can stray. */
public final class AndroidSpeechRecognition implements SpeechRecognition {
  /** Some recognisers never answer, and none takes this long over a sentence. */
  private static final long PATIENCE_MILLIS = 60_000;
  private static final long RETRY_MILLIS = 400;
  // Errors that Android 12 added.
  private static final int ERROR_TOO_MANY_REQUESTS = 10;
  private static final int ERROR_SERVER_DISCONNECTED = 11;
  private static final int ERROR_LANGUAGE_NOT_SUPPORTED = 12;
  private static final int ERROR_LANGUAGE_UNAVAILABLE = 13;

  private final Context context;
  private final Threads threads;
  private final boolean prefersOffline;
  private boolean mayGoOnline;
  private Utterance current;
  private Runnable retry;

  /** {@code prefersOffline} asks the recogniser to stay offline even where it may go online. */
  public AndroidSpeechRecognition(Context context, Threads threads, boolean prefersOffline) {
    this.context = context;
    this.threads = threads;
    this.prefersOffline = prefersOffline;
  }

  @Override
  public void listen(boolean online, Listener listener) {
    mayGoOnline = online;
    start(listener, true);
  }

  /** The phone's usual recogniser, or null. It takes a request to stay offline as a mere hint. */
  private SpeechRecognizer usualRecognizer() {
    return SpeechRecognizer.isRecognitionAvailable(context)
        ? SpeechRecognizer.createSpeechRecognizer(context) : null;
  }

  /** The recogniser that keeps sound on the phone, or null. Android 12 added these two methods. */
  private SpeechRecognizer onDeviceRecognizer() {
    try {
      boolean isAvailable = (Boolean) callStatic("isOnDeviceRecognitionAvailable");
      return isAvailable ? (SpeechRecognizer) callStatic("createOnDeviceSpeechRecognizer") : null;
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }

  private Object callStatic(String name) throws ReflectiveOperationException {
    return SpeechRecognizer.class.getMethod(name, Context.class).invoke(null, context);
  }

  private void start(Listener listener, boolean mayRetry) {
    cancel();
    SpeechRecognizer recognizer = mayGoOnline ? usualRecognizer() : onDeviceRecognizer();
    if (recognizer == null) {
      listener.failed(mayGoOnline ? Failure.UNAVAILABLE : Failure.NOT_ON_DEVICE);
      return;
    }
    Utterance utterance = new Utterance(recognizer, listener, mayRetry);
    current = utterance;
    threads.later(PATIENCE_MILLIS, utterance);
    utterance.recognizer.setRecognitionListener(utterance);
    try {
      utterance.recognizer.startListening(new Intent(RecognizerIntent.ACTION_RECOGNIZE_SPEECH)
          .putExtra(RecognizerIntent.EXTRA_LANGUAGE_MODEL,
              RecognizerIntent.LANGUAGE_MODEL_FREE_FORM)
          .putExtra(RecognizerIntent.EXTRA_LANGUAGE, English.locale().toLanguageTag())
          .putExtra(RecognizerIntent.EXTRA_CALLING_PACKAGE, context.getPackageName())
          .putExtra(RecognizerIntent.EXTRA_PARTIAL_RESULTS, true)
          .putExtra(RecognizerIntent.EXTRA_PREFER_OFFLINE, prefersOffline || !mayGoOnline));
    } catch (SecurityException barred) {
      utterance.fail(Failure.UNAVAILABLE);
    }
  }

  @Override
  public void finish() {
    if (current != null) {
      current.mayRetry = false;
      current.recognizer.stopListening();
    }
  }

  @Override
  public void cancel() {
    retry = null;
    if (current != null) {
      SpeechRecognizer recognizer = current.recognizer;
      current = null;
      try {
        recognizer.destroy();
      } catch (IllegalArgumentException ignored) {
        // Before Android 12, one that never reached its service cannot be unbound from it.
      }
    }
  }

  private Failure failureOf(int error) {
    switch (error) {
      case SpeechRecognizer.ERROR_NO_MATCH:
      case SpeechRecognizer.ERROR_SPEECH_TIMEOUT:
        return Failure.NOTHING_HEARD;
      case SpeechRecognizer.ERROR_INSUFFICIENT_PERMISSIONS:
        return Failure.NOT_ALLOWED;
      case SpeechRecognizer.ERROR_NETWORK:
      case SpeechRecognizer.ERROR_NETWORK_TIMEOUT:
      case SpeechRecognizer.ERROR_SERVER:
      case ERROR_LANGUAGE_UNAVAILABLE:
        return mayGoOnline ? Failure.NO_NETWORK : Failure.NOT_ON_DEVICE;
      case ERROR_LANGUAGE_NOT_SUPPORTED:
        return mayGoOnline ? Failure.UNAVAILABLE : Failure.NOT_ON_DEVICE;
      case SpeechRecognizer.ERROR_AUDIO:
      case SpeechRecognizer.ERROR_CLIENT:
      case SpeechRecognizer.ERROR_RECOGNIZER_BUSY:
      case ERROR_TOO_MANY_REQUESTS:
      case ERROR_SERVER_DISCONNECTED:
        return Failure.BUSY;
      default:
        return Failure.UNAVAILABLE;
    }
  }

  private static String best(Bundle results) {
    List<String> texts =
        results == null ? null : results.getStringArrayList(SpeechRecognizer.RESULTS_RECOGNITION);
    return texts == null || texts.isEmpty() || texts.get(0) == null ? "" : texts.get(0).trim();
  }

  private final class Utterance implements RecognitionListener, Runnable {
    private final SpeechRecognizer recognizer;
    private final Listener listener;
    private boolean mayRetry;

    Utterance(SpeechRecognizer recognizer, Listener listener, boolean mayRetry) {
      this.recognizer = recognizer;
      this.listener = listener;
      this.mayRetry = mayRetry;
    }

    void fail(Failure failure) {
      if (current == this) {
        cancel();
        listener.failed(failure);
      }
    }

    @Override
    public void run() {
      fail(Failure.NOTHING_HEARD);
    }

    @Override
    public void onError(int error) {
      if (current != this || !mayRetry || failureOf(error) != Failure.BUSY) {
        fail(failureOf(error));
        return;
      }
      // One that starts just after another was destroyed is often cut off with it.
      cancel();
      retry = new Runnable() {
        @Override
        public void run() {
          if (retry == this) {
            start(listener, false);
          }
        }
      };
      threads.later(RETRY_MILLIS, retry);
    }

    @Override
    public void onResults(Bundle results) {
      if (best(results).isEmpty()) {
        fail(Failure.NOTHING_HEARD);
      } else if (current == this) {
        cancel();
        listener.heard(best(results));
      }
    }

    @Override
    public void onPartialResults(Bundle results) {
      if (current == this) {
        listener.heardSoFar(best(results));
      }
    }

    @Override
    public void onReadyForSpeech(Bundle parameters) {}

    @Override
    public void onBeginningOfSpeech() {
      mayRetry = false;
    }

    @Override
    public void onRmsChanged(float decibels) {}

    @Override
    public void onBufferReceived(byte[] buffer) {}

    @Override
    public void onEndOfSpeech() {}

    @Override
    public void onEvent(int type, Bundle parameters) {}
  }
}
