MATCH (archive:Archive {name: 'viewpoints'}), (topic:Topic {id: $topic})
SET archive.last_discovery = archive.last_discovery + 1
CREATE (discovery:Discovery)-[:OF]->(topic)
SET discovery = $properties, discovery.id = archive.last_discovery, discovery.complete = false,
    discovery.since = CASE WHEN $since IS NOT NULL THEN datetime.fromEpochMillis($since) END,
    discovery.until = CASE WHEN $until IS NOT NULL THEN datetime.fromEpochMillis($until) END
FOREACH (properties IN $viewpoints | CREATE (discovery)-[:FOUND]->(viewpoint:Viewpoint) SET viewpoint = properties)
RETURN discovery.id AS id
