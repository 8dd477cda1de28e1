MATCH (topic:Topic {id: $topic})
WITH topic, datetime.fromEpochMillis($first) AS first, datetime.fromEpochMillis($last) AS last
SET topic.first = CASE WHEN topic.first < first THEN topic.first ELSE first END,
    topic.last = CASE WHEN topic.last > last THEN topic.last ELSE last END
