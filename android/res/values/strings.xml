<?xml version="1.0" encoding="utf-8"?>
<resources>
  <string name="app_name">Dayshift</string>
  <string name="cancel">Cancel</string>
  <string name="try_again">Try again</string>
  <string name="no_browser">This phone has no browser.</string>

  <string name="examples">Tap Talk, or type:\n\n“What’s due today?”\n“What are the agents doing?”\n“Remind me to renew the certificate by Friday.”\n“Report a bug: checkout crashes.”</string>
  <string name="talk">Talk</string>
  <string name="finish">Done talking</string>
  <string name="send">Send</string>
  <string name="type_here">Type a message</string>
  <string name="listening">Listening…</string>
  <string name="waiting">Asking the server…</string>
  <string name="speaking">Speaking. Tap Talk to interrupt.</string>
  <string name="you_said">You: %1$s</string>
  <string name="dayshift_said">Dayshift: %1$s</string>
  <string name="settings">Settings</string>
  <string name="wake_word">Listen for “Hey Dayshift”</string>
  <string name="wake_word_waits">Listening for “Hey Dayshift”</string>
  <string name="wake_word_explained">While this screen is open, the microphone stays on. The sound stays on your phone, unless you allow online speech. It uses battery, and some phones beep each time it starts.</string>
  <string name="online_speech">Allow online speech</string>
  <string name="online_explained">Your phone’s speech services may then send their makers what the microphone hears, also while it waits for “Hey Dayshift”, and the replies that are read aloud.</string>
  <string name="switch_on">Switch on</string>

  <string name="pages">Queue</string>
  <string name="reload">Reload</string>
  <string name="in_browser">Open in browser</string>
  <string name="no_web_view">The pages need Android System WebView. Install or enable it.</string>
  <string name="page_ended">Android closed the page.</string>
  <string name="page_failed">The page did not load. Check the connection.</string>

  <string name="sign_in">Sign in to Dayshift</string>
  <string name="sign_out">Sign out</string>
  <string name="server">Server</string>
  <string name="server_example">work.example.com</string>
  <string name="workspace">Workspace (optional)</string>
  <string name="with_browser">Sign in with a browser</string>
  <string name="token">Or a token, from “dayshift token create”</string>
  <string name="with_token">Sign in with the token</string>
  <string name="signing_in">Signing in</string>
  <string name="approve_code">Approve this code in a browser, on this phone or another device, and then come back.</string>
  <string name="approve">Open the browser</string>
</resources>
