package app.dayshift.platform;

import android.Manifest;
import android.content.Context;
import android.content.SharedPreferences;
import android.content.pm.PackageManager;
import app.dayshift.core.Device;
import java.util.TimeZone;

/** The app's permission and preferences, read afresh each time since the user may change them. */
public final class AndroidDevice implements Device {
  private static final String WAKE_WORD = "wake_word";
  private static final String ONLINE_SPEECH = "online_speech";

  private final Context context;
  private final SharedPreferences preferences;

  /** The phone that {@code context} is on. */
  public AndroidDevice(Context context) {
    this.context = context;
    this.preferences = context.getSharedPreferences("choices", Context.MODE_PRIVATE);
  }

  @Override
  public boolean isMicrophoneAllowed() {
    return context.checkSelfPermission(Manifest.permission.RECORD_AUDIO)
        == PackageManager.PERMISSION_GRANTED;
  }

  @Override
  public boolean isWakeWordWanted() {
    return preferences.getBoolean(WAKE_WORD, false);
  }

  @Override
  public void setWakeWordWanted(boolean wanted) {
    preferences.edit().putBoolean(WAKE_WORD, wanted).apply();
  }

  @Override
  public boolean isOnlineSpeechAllowed() {
    return preferences.getBoolean(ONLINE_SPEECH, false);
  }

  @Override
  public void setOnlineSpeechAllowed(boolean allowed) {
    preferences.edit().putBoolean(ONLINE_SPEECH, allowed).apply();
  }

  @Override
  public String timeZone() {
    return TimeZone.getDefault().getID();
  }
}
