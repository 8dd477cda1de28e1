MATCH (topic:Topic {id: $topic})
CALL (topic) {
  UNWIND range(0, size($key) - 1) AS row
  CREATE (user:User {key: $key[row], id: $id[row], handle: $handle[row]})
  FOREACH (_ IN CASE WHEN $active[row] THEN [1] END | CREATE (user)-[:ACTIVE_IN {handles: $handles[row]}]->(topic))
  RETURN collect(id(user)) AS nodes, count(CASE WHEN $active[row] THEN 1 END) AS added
}
// Two batches are built at once, and this lock makes their commits take turns.
SET topic.lock = true REMOVE topic.lock
RETURN nodes, added
