resource "terraform_data" "x" {
  count = 1
  provisioner "local-exec" {
    when = destroy
    command = "echo inner ${count.index} ${path.module} >> order.log"
  }
}
