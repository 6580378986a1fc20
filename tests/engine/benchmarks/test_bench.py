from crownhead.engine.benchmarks.bench import bench


def test_the_node_count_changes_only_with_the_search_or_the_evaluation():
    assert bench().nodes == 2_218_630
