-- The sliding window of window.rs. KEYS[1] is one client's list of bursts, oldest first.
-- Counts a call and gives 0, or gives the microseconds until one will be taken.
local key, limit, window, burst = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])

-- `before` and `after` are running totals of calls, so that the two ends give the count.
local function read(index)
  local text = redis.call('LINDEX', key, index)
  if not text then return nil end
  local first, last, before, after = string.match(text, '(%d+) (%d+) (%d+) (%d+)')
  return { first = first + 0, last = last + 0, before = before + 0, after = after + 0 }
end

local function written(first, last, before, after)
  return string.format('%.0f %.0f %.0f %.0f', first, last, before, after)
end

local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]
local oldest, newest = read(0), read(-1)
-- This clock can be set back. By much, and a client at its limit would wait as long.
if newest and newest.last - now > window then
  redis.call('DEL', key)
  oldest, newest = nil, nil
end
if newest then now = math.max(now, newest.last) end

while oldest and now - oldest.last >= window do
  redis.call('LPOP', key)
  oldest = read(0)
end
if oldest and newest.after - oldest.before >= limit then
  return window - (now - oldest.last)
end

if oldest and now - newest.first < burst then
  redis.call('LSET', key, -1, written(newest.first, now, newest.before, newest.after + 1))
else
  local before = oldest and newest.after or 0
  redis.call('RPUSH', key, written(now, now, before, before + 1))
end
redis.call('PEXPIRE', key, string.format('%.0f', math.ceil(window / 1000)))
return 0
