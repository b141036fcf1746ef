package web

import (
	"fmt"

	"shop/cart"
)

func charge(c *cart.Cart, limit int) error {
	if c.Total() > limit {
		return fmt.Errorf("over the limit of %d", limit)
	}
	return nil
}

// Checkout charges the Total, up to a fixed limit.
func Checkout(c *cart.Cart) error {
	return charge(c, 50_000)
}
