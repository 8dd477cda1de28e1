// The rows that the topic has already. Each keeps its earliest time, and an edge list's count is added once per source.
UNWIND range(0, size($post) - 1) AS row
MATCH (post) WHERE id(post) = $post[row]
MATCH (user) WHERE id(user) = $user[row]
// Given both ends, the search starts from the one with fewer endorsements. A plain MATCH would start from the post.
CALL (user, post) {
  MATCH (user)-[endorsement:ENDORSED {topic: $topic, kind: $kind}]->(post)
  RETURN endorsement
}
WITH row, endorsement,
     $time[row] IS NOT NULL AND coalesce($time[row] < endorsement.time.epochMillis, true) AS earlier,
     $sources IS NOT NULL AND NOT $sources[0] IN coalesce(endorsement.sources, []) AS uncounted
FOREACH (_ IN CASE WHEN earlier THEN [1] END | SET endorsement.time = datetime.fromEpochMillis($time[row]))
FOREACH (_ IN CASE WHEN uncounted THEN [1] END |
  SET endorsement.count = coalesce(endorsement.count, 0) + $count[row],
      endorsement.sources = coalesce(endorsement.sources, []) + $sources
)
RETURN collect(row) AS rows, count(CASE WHEN earlier OR uncounted THEN 1 END) AS changed
