<?xml version="1.0" encoding="utf-8"?>
<menu xmlns:android="http://schemas.android.com/apk/res/android">
  <item android:id="@+id/pages" android:title="@string/pages" android:showAsAction="ifRoom" />
  <item android:id="@+id/wake_word" android:title="@string/wake_word" android:checkable="true" />
  <item android:id="@+id/online_speech" android:title="@string/online_speech" android:checkable="true" />
  <item android:id="@+id/sign_out" android:title="@string/sign_out" />
</menu>
