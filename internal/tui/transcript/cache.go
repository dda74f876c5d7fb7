package transcript

import "maps"

// A cache keeps what was used lately: at least its limit in
// weight, and at most twice that.
type cache[K comparable, V any] struct {
	limit, weight int
	young, old    map[K]weighed[V]
}

type weighed[V any] struct {
	value  V
	weight int
}

func (c *cache[K, V]) get(key K) (V, bool) {
	w, ok := c.young[key]
	if !ok {
		w, ok = c.old[key]
		if ok {
			c.put(key, w.value, w.weight)
		}
	}
	return w.value, ok
}

func (c *cache[K, V]) put(key K, value V, weight int) {
	if c.young == nil || c.weight >= c.limit {
		c.young, c.old, c.weight = map[K]weighed[V]{}, c.young, 0
	}
	c.weight += weight - c.young[key].weight
	c.young[key] = weighed[V]{value, weight}
}

// drop removes the values of some keys. Their weight still counts until the cache next ages.
func (c *cache[K, V]) drop(unwanted func(K) bool) {
	for _, generation := range []map[K]weighed[V]{c.young, c.old} {
		maps.DeleteFunc(generation, func(key K, _ weighed[V]) bool { return unwanted(key) })
	}
}

func (c *cache[K, V]) clear() { *c = cache[K, V]{limit: c.limit} }
