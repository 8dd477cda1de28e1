CALL () {
  UNWIND range(0, size($post) - 1) AS row
  MATCH (post) WHERE id(post) = $post[row]
  MATCH (user) WHERE id(user) = $user[row]
  CREATE (user)-[:ENDORSED {
    topic: $topic, kind: $kind, count: $count[row], sources: $sources,
    time: CASE WHEN $time[row] IS NOT NULL THEN datetime.fromEpochMillis($time[row]) END
  }]->(post)
  RETURN count(*) AS added
}
// Two batches are built at once, and the lock on the topic makes their commits take turns.
MATCH (topic:Topic {id: $topic})
SET topic.endorsements = topic.endorsements + added
RETURN added
