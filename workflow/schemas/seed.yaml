description: Every run's seed is derived from this one and from what the run is.
type: integer
minimum: 0
