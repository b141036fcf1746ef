package cart

import "fmt"

// A Cart holds prices in cents.
type Cart struct {
	Prices []int
}

// Add puts an item in the cart.
func (c *Cart) Add(price int) error {
	if price < 0 {
		return fmt.Errorf("negative price %d", price)
	}
	c.Prices = append(c.Prices, price)
	return nil
}

// Total is what the customer owes.
func (c *Cart) Total() (sum int) {
	for _, price := range c.Prices {
		sum += price
	}
	return sum
}
