MATCH (topic:Topic {id: $topic})
CALL (topic) {
  UNWIND range(0, size($key) - 1) AS row
  OPTIONAL MATCH (author) WHERE id(author) = $author_node[row]
  WITH topic, row, author, CASE WHEN $time[row] IS NOT NULL THEN datetime.fromEpochMillis($time[row]) END AS time
  CREATE (post:Post {
    key: $key[row], id: $id[row], text: $text[row], time: time, opening: $opening[row], stand_in: $stand_in[row]
  })
  FOREACH (_ IN CASE WHEN author IS NOT NULL THEN [1] END | CREATE (author)-[:POSTED]->(post))
  FOREACH (_ IN CASE WHEN $in_topic[row] THEN [1] END |
    CREATE (post)-[:IN_TOPIC {
      ref: $ref[row], terms: $terms[row], forms: $forms[row], language: $language[row], time: time,
      has_url: $has_url[row], partial: $partial[row]
    }]->(topic)
  )
  RETURN collect(id(post)) AS nodes, count(CASE WHEN $in_topic[row] AND $stand_in[row] IS NULL THEN 1 END) AS added
}
// Two batches are built at once, and this lock makes their commits take turns. A SET that read the count itself would
// take a stronger one, which the other batch's links to the topic hold up.
SET topic.lock = true REMOVE topic.lock
WITH *, topic.posts + added AS posts
SET topic.posts = posts
RETURN nodes, added
