resource "terraform_data" "a" { input = "a" }
resource "terraform_data" "b" { input = "b" }
resource "terraform_data" "c" { count = 2 }
resource "terraform_data" "e" {
  count = 2
  input = count.index
}
resource "terraform_data" "s" {}
