// An OpenCode plugin that prints each wait for a retry, among OpenCode's own events.

/** @typedef {{ type: string, next?: number, message?: string }} Status */

export const DayshiftRetries = async () => ({
  /** @param {{ event: { type: string, properties?: { status?: Status } } }} input */
  event: async ({ event }) => {
    const status = event.properties?.status;
    if (event.type !== "session.status" || status?.type !== "retry") return;
    const { next, message } = status;
    console.log(JSON.stringify({ type: "dayshift_retry", next, message }));
  },
});
