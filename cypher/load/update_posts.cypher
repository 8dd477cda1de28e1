// Posts that the archive has already. The post keeps the longest text that anyone has seen. Each topic keeps its own
// view: where that differs from the post's, it is on the link, so that one topic's load never changes another.
MATCH (topic:Topic {id: $topic})
CALL (topic) {
  UNWIND range(0, size($node) - 1) AS row
  MATCH (post) WHERE id(post) = $node[row]
  WITH topic, row, post, coalesce($text[row], '') AS text, coalesce(post.text, '') AS stored,
       CASE WHEN $time[row] IS NOT NULL THEN datetime.fromEpochMillis($time[row]) END AS time
  CALL (row, post, text, stored) {
    WITH * WHERE size(text) > size(stored)
    SET post.text = text, post.opening = $opening[row]
    WITH post, stored
    MATCH (post)-[other:IN_TOPIC]->() WHERE other.text IS NULL
    SET other.text = stored
  }
  FOREACH (_ IN CASE WHEN time < post.time OR post.time IS NULL THEN [1] END | SET post.time = time)
  WITH * WHERE $in_topic[row]
  WITH *, EXISTS { (post)-[:IN_TOPIC]->(topic) } AS known
  MERGE (post)-[link:IN_TOPIC]->(topic)
  WITH row, link, known, properties(link) AS before, {
    ref: $ref[row], terms: $terms[row], forms: $forms[row], language: $language[row], time: time,
    has_url: $has_url[row], partial: $partial[row], text: CASE WHEN text <> post.text THEN text END
  } AS view
  SET link = view
  RETURN count(CASE WHEN NOT known AND $stand_in[row] IS NULL THEN 1 END) AS added,
         count(CASE WHEN properties(link) <> before THEN 1 END) AS changed
}
SET topic.posts = topic.posts + added
RETURN added, changed
