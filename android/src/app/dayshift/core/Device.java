package app.dayshift.core;

/** What the user has allowed and chosen on this phone. */
public interface Device {
  boolean isMicrophoneAllowed();

  /** False until the user switches it on. */
  boolean isWakeWordWanted();

  void setWakeWordWanted(boolean wanted);

  /** Whether sound and spoken replies may go to a speech service. False until the user says so. */
  boolean isOnlineSpeechAllowed();

  void setOnlineSpeechAllowed(boolean allowed);

  /** The IANA name of the phone's zone. */
  String timeZone();
}
