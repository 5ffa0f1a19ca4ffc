package app.dayshift.platform;

import android.content.Context;
import android.media.AudioAttributes;
import android.speech.tts.TextToSpeech;
import android.speech.tts.UtteranceProgressListener;
import android.speech.tts.Voice;
import app.dayshift.core.SpeechOutput;
import app.dayshift.core.Threads;
import java.util.Locale;
import java.util.Set;

/** The phone's own voice. Its engine starts with the first reply, and again after a failure. */
public final class AndroidSpeechOutput implements SpeechOutput {
  private final Context context;
  private final Threads threads;
  private TextToSpeech engine;
  private boolean isReady;
  private String text;
  private boolean mayGoOnline;
  private Listener listener;
  private int utterance;

  /** Starts nothing yet. */
  public AndroidSpeechOutput(Context context, Threads threads) {
    this.context = context;
    this.threads = threads;
  }

  @Override
  public void speak(String words, boolean online, Listener next) {
    stop();
    text = words;
    mayGoOnline = online;
    listener = next;
    if (isReady) {
      begin();
    } else if (engine == null) {
      engine = new TextToSpeech(context, new TextToSpeech.OnInitListener() {
        @Override
        public void onInit(int status) {
          // With no engine installed, this is called before the constructor returns.
          threads.later(0, new Runnable() {
            @Override
            public void run() {
              started(status);
            }
          });
        }
      });
    }
  }

  @Override
  public void stop() {
    if (listener != null && isReady) {
      engine.stop();
    }
    listener = null;
    utterance++;
  }

  private void started(int status) {
    if (engine == null) {
      return;
    }
    if (status != TextToSpeech.SUCCESS
        || engine.setLanguage(English.locale()) < TextToSpeech.LANG_AVAILABLE) {
      fail();
      return;
    }
    engine.setAudioAttributes(new AudioAttributes.Builder()
        .setUsage(AudioAttributes.USAGE_MEDIA)
        .setContentType(AudioAttributes.CONTENT_TYPE_SPEECH)
        .build());
    engine.setOnUtteranceProgressListener(new Progress());
    isReady = true;
    if (listener != null) {
      begin();
    }
  }

  private void begin() {
    String id = String.valueOf(utterance);
    boolean hasVoice = mayGoOnline || chooseOfflineVoice();
    if (!hasVoice
        || engine.speak(text, TextToSpeech.QUEUE_FLUSH, null, id) != TextToSpeech.SUCCESS) {
      fail();
    }
  }

  /** An engine's default voice may be made on its maker's servers, which would get each reply. */
  private boolean chooseOfflineVoice() {
    Voice chosen = engine.getVoice();
    Set<Voice> voices = isOfflineEnglish(chosen) ? null : engine.getVoices();
    if (voices != null) {
      for (Voice voice : voices) {
        boolean isOwnKind = English.locale().equals(voice.getLocale());
        if (isOfflineEnglish(voice) && (isOwnKind || !isOfflineEnglish(chosen))) {
          chosen = voice;
        }
      }
    }
    return isOfflineEnglish(chosen) && engine.setVoice(chosen) == TextToSpeech.SUCCESS;
  }

  /** An engine may speak over the network in place of a voice that it has yet to download. */
  private static boolean isOfflineEnglish(Voice voice) {
    if (voice == null || voice.isNetworkConnectionRequired()) {
      return false;
    }
    Set<String> features = voice.getFeatures();
    Locale locale = voice.getLocale();
    return (features == null || !features.contains(TextToSpeech.Engine.KEY_FEATURE_NOT_INSTALLED))
        && locale != null && locale.getLanguage().matches("eng?");
  }

  private void fail() {
    engine.shutdown();
    engine = null;
    isReady = false;
    end(false);
  }

  private void end(boolean wasSpoken) {
    Listener waiting = listener;
    listener = null;
    if (waiting != null) {
      waiting.ended(wasSpoken);
    }
  }

  /** The engine calls this on threads of its own. */
  private final class Progress extends UtteranceProgressListener {
    @Override
    public void onStart(String id) {}

    @Override
    public void onDone(String id) {
      report(id, true);
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract, and the newer form calls it.
    public void onError(String id) {
      report(id, false);
    }

    @Override
    public void onStop(String id, boolean wasInterrupted) {
      report(id, false);
    }

    private void report(String id, boolean wasSpoken) {
      threads.later(0, new Runnable() {
        @Override
        public void run() {
          if (String.valueOf(utterance).equals(id)) {
            end(wasSpoken);
          }
        }
      });
    }
  }
}
