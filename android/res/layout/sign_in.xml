<?xml version="1.0" encoding="utf-8"?>
<ScrollView xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent" android:layout_height="match_parent">
  <LinearLayout style="@style/Row" android:orientation="vertical" android:padding="20dp">
    <TextView android:id="@+id/problem" style="@style/Problem" />

    <LinearLayout android:id="@+id/form" style="@style/Row" android:orientation="vertical">
      <TextView style="@style/Text" android:labelFor="@+id/server" android:text="@string/server" />
      <EditText android:id="@id/server" style="@style/Control"
          android:hint="@string/server_example" android:inputType="textUri" />
      <TextView style="@style/Text" android:labelFor="@+id/workspace"
          android:text="@string/workspace" />
      <EditText android:id="@id/workspace" style="@style/Control"
          android:inputType="textNoSuggestions" />
      <Button android:id="@+id/with_browser" style="@style/MainButton"
          android:text="@string/with_browser" />

      <TextView style="@style/Text" android:layout_marginTop="24dp" android:labelFor="@+id/token"
          android:text="@string/token" />
      <!-- A saved state would hand the token to the system. -->
      <EditText android:id="@id/token" style="@style/Control" android:inputType="textPassword"
          android:saveEnabled="false" />
      <Button android:id="@+id/with_token" style="@style/Control"
          android:text="@string/with_token" />
    </LinearLayout>

    <LinearLayout android:id="@+id/busy" style="@style/Row" android:orientation="vertical">
      <LinearLayout android:id="@+id/approval" style="@style/Row" android:orientation="vertical">
        <TextView android:id="@+id/caution" style="@style/Problem" />
        <TextView style="@style/Text" android:text="@string/approve_code" />
        <TextView android:id="@+id/code" style="@style/Text"
            android:accessibilityLiveRegion="polite" android:fontFamily="monospace"
            android:gravity="center" android:textIsSelectable="true" android:textSize="32sp" />
        <TextView android:id="@+id/address" style="@style/Text" android:gravity="center"
            android:textIsSelectable="true" />
        <Button android:id="@+id/approve" style="@style/MainButton"
            android:text="@string/approve" />
      </LinearLayout>
      <ProgressBar style="@style/Row" android:layout_margin="16dp"
          android:contentDescription="@string/signing_in" />
      <Button android:id="@+id/cancel" style="@style/Control" android:text="@string/cancel" />
    </LinearLayout>
  </LinearLayout>
</ScrollView>
