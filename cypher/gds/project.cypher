// A node takes its properties from the first row that names it, so every user comes once before the endorsements.
MATCH (topic:Topic {id: $topic})
CALL (topic) {
  MATCH (topic)<-[:ACTIVE_IN]-(user)
  RETURN user, null AS author, 0 AS weight,
         {viewpoint: coalesce([(user)-[:HOLDS]->(held)<-[:FOUND]-({id: $discovery}) | held.number][0], -1)} AS properties
  UNION ALL
  MATCH (topic)<-[:IN_TOPIC]-(post)<-[:POSTED]-(author)
  MATCH (post)<-[endorsement:ENDORSED {topic: $topic}]-(user) WHERE user <> author
  RETURN user, author, sum(coalesce(endorsement.count, 1)) AS weight, null AS properties
}
RETURN gds.graph.project($name, user, author, {
  sourceNodeProperties: properties,
  targetNodeProperties: null,
  relationshipType: 'ENDORSES',
  relationshipProperties: {weight: toFloat(weight)}
}, {undirectedRelationshipTypes: $undirected})
