"""Every number, name and address here is invented."""

from random import Random
from statistics import fmean

import polars as pl
import pytest

from benchmarks.identifiers import SETS, calls_of, measure
from ingest.identifiers import find_identifiers
from ingest.identifiers.holders import holder_between
from ingest.transcript import prepare
from records.links import MENTIONS

PHONE, ACCOUNT = "01048217733", "110223456789"
NAMED = {
    "010-4821-7733": [PHONE],
    "０１０．４８２１．７７３３": [PHONE],
    "+82 (0)10 4821 7733": [PHONE],
    "검사 공일공에 사팔이일 칠칠삼삼이고요": [PHONE],
    "공 하나 공 넷 여덟 둘 하나 일곱 일곱 셋 셋": [PHONE],
    "공일공에 사천팔백이십일에 칠천칠백삼십삼이요": [PHONE],
    "공일공|네|4821|4821요|칠칠삼삼": [PHONE],
    "공일공 사팔이이 아니 사팔이일 칠칠삼삼": [PHONE],
    "010-4821-7734 아니 010-4821-7733": [PHONE],
    "010-4821-7734요. 끝자리가 사가 아니고 삼이에요": [PHONE],
    "010-4822-7733이요. 아, 가운데가 4822 아니고 4821": [PHONE],
    "010-4821-7733, 아니면 010-4821-7734": [PHONE, "01048217734"],
    "010 4821 7733 2시에 전화 주세요": [PHONE],
    "빵일빵 사팔이일 칠칠삼삼": [PHONE],
    "공일공 뭐냐 사팔이일 이제 칠칠삼삼": [PHONE],
    "010에요, 4821에요, 7733": [PHONE],
    "신한은행 1, 1, 0, 2, 2, 3, 4, 5, 6, 7, 8, 9": [ACCOUNT],
    "앱스토어에서 은행 앱을 다운받으시고요": [],
    "1301로 전화하세요": ["1301"],
    "계좌는 일일공 다시 이이삼 다시 사오육칠팔구이고요": [ACCOUNT],
    "계좌는 110|네|223|네네|456789|110 223 456789 맞나요?": [ACCOUNT],
    "카카오뱅크 3333|3333, 네|76|76, 네|6710761": ["3333766710761"],
    "신한은행 110 223 456789 300만 원": [ACCOUNT, "3000000"],
    "신한은행 110-223-456789요|110-223-456780요?|아니요, 456780 말고 456789": [ACCOUNT],
    "계좌는 1002-223-456*** 입니다": [],
    "계좌 잔액이 1,234,567,890원": ["1234567890"],
    "그 계좌는 2026-03-14 10:15에 열렸어요": [],
    "은행 사건번호는 2026-1234-567890입니다": [],
    "은행 제휴사고 사업자 번호는 214-86-12345": [],
    "입금 확인됐고 주문번호는 4821-7733-9051": [],
    "은행에서 주민번호 물으면 900101-1234567": [],
    "금액이 천오백만 원, 수수료 5천 원, 보증금 1억 5천": ["15000000", "5000", "150000000"],
    "돈이 백만 원 있어요": ["1000000"],
    "사원 몇천만 명이 구원을 원해요, 몇 천만 원이요": [],
    "https://WWW.Kb-Loan24.com/apply?id=3 으로": ["kb-loan24.com"],
    "홈페이지 케이 비 하이픈 엘 오 에이 엔 점 씨오 점 케이알이고요": ["kb-loan.co.kr"],
    "주소창에 이백삼 점 공 점 일일삼 점 칠": ["203.0.113.7"],
    "open.kakao.com/o/sAb3Xyz 로 오세요": ["open.kakao.com/o/sAb3Xyz"],
    "메일은 kim@kb-loan.com 이 점 미리 말씀드려요": [],
    "카톡 아이디 케이 비 엘 엔 칠 칠 추가하세요": ["kbln77"],
    "텔레그램 @Safe_Kim 으로": ["safe_kim"],
    "안심가드라는 앱하고 팀 뷰어를 설치하세요": ["안심가드", "팀뷰어"],
    "저희 모바일 앱을 설치하세요": [],
    "돈을 옮기거나 앱을 설치하실 필요는 없어요": [],
    "I will send a map. Thanks. Do you need it?": [],
    "주소는 kb-loan. com 입니다": ["kb-loan.com"],
    "텔레그램 케이 비 엘 엔 칠 칠로 보내 주세요": ["kbln77"],
    "입금하세요. 의심되면 1332, 1588-9999로 전화해 보세요": ["1332", "15889999"],
    "입금하세요. 의심되면 일삼삼이, 일오팔팔 구구구구로 전화해 보세요": ["1332", "15889999"],
    "은행은 1588-9999, 1332로 문의하세요": ["1332", "15889999"],
    "은행은 1588-9999 1599-8000 중에 하나요": ["15889999", "15998000"],
    "송금 전에 112, 1301, 1332에 물어보세요": ["112", "1301", "1332"],
    "112나 1301에 확인해 보세요": ["112", "1301"],
    "1301이나 112, 금감원 1332, 02-3145-5114로 전화해 보세요": ["1301", "112", "1332", "0231455114"],
    "신한은행 110, 022389736으로 입금하세요": ["110022389736"],
    "신한은행 일 일 공 공 이 육 구 육 오 일 사 삼입니다": ["110026965143"],
    "신한은행 110, 223, 456789로 입금하세요": [ACCOUNT],
}


def found_in(*texts):
    raw = pl.DataFrame({"text": [text.replace("|", "\n") for text in texts]}).with_row_index("call")
    return find_identifiers(prepare(raw)[0])


@pytest.mark.parametrize(("text", "values"), NAMED.items())
def test_finds_what_is_named_and_nothing_else(text, values):
    assert sorted(found_in(text)["value"]) == sorted(values)


def test_line_breaks_and_labels_change_nothing():
    random = Random(1)
    plain = [text.replace("|", " ") for text in NAMED]
    expected = found_in(*plain).drop("start", "end", "quote")
    for gaps in (["\n"], [" ", "\n", "  "], [" ", "\n화자 1: ", "\n화자 2: "]):
        texts = ["".join(random.choice(gaps) + word for word in text.split()) for text in plain]
        assert found_in(*texts).drop("start", "end", "quote").equals(expected)


@pytest.mark.parametrize(
    ("text", "kind", "role", "bank", "holder"),
    [
        ("신한은행 110-223-456789, 예금주 김도윤으로 입금하세요", "account", "pay to", "088", "김도윤"),
        ("제 계좌는 국민 482177-01-334455예요", "account", "own", "004", None),
        ("환불은 농협 352-4821-7733-05로 입금해 드릴게요", "account", "own", "011", None),
        ("압수한 대포통장이 1002-482-177334입니다", "account", "prop", None, None),
        ("본인 명의 우리은행 1002-482-177334 통장이 범행에 사용됐습니다", "account", "prop", "020", None),
        ("우리은행 1002-482-177334", "account", "unclear", "020", None),
        ("평생계좌 010-4821-7733 기업은행으로 보내세요", "account", "pay to", "003", None),
        ("계좌가 막히면 기업은행 010-4821-7733으로 전화하세요", "phone", "contact", None, None),
        ("통장 사본은 010-4821-7733으로 보내 주세요", "phone", "contact", None, None),
        ("서류는 팩스 02-4821-7733으로 넣어 주세요", "phone", "contact", None, None),
        ("신한은행 110-223-456789 김도윤입니다", "account", "pay to", "088", "김도윤"),
        (
            "대출금은 어디로 넣어 드릴까요?|하나은행 482-177334-05107로 넣어 주세요",
            "account",
            "own",
            "081",
            None,
        ),
        (
            "기존 대출금은 어디로 보내 드릴까요?|하나은행 482-177334-05107로 넣어 주세요",
            "account",
            "pay to",
            "081",
            None,
        ),
        ("보험금은 농협 352-4821-7733-05 계좌로 내일 지급될 예정입니다", "account", "own", "011", None),
        ("연락 가능한 번호 있으세요?|010-4821-7733이요", "phone", "own", None, None),
        ("문자는 어느 번호로 보내 드릴까요?|010-4821-7733으로 보내 주세요", "phone", "own", None, None),
        ("고객님 연락처가 010-4821-7733 맞으시죠?", "phone", "own", None, None),
    ],
)
def test_tells_whose_number_it_is(text, kind, role, bank, holder):
    assert found_in(text).select("kind", "role", "bank", "holder").rows() == [(kind, role, bank, holder)]


@pytest.mark.parametrize(
    ("text", "key", "weight"),
    [
        ("010-4821-7733", PHONE, 1),
        ("010-1234-5678", "01012345678", 0.9),
        ("신한은행 110-223-456789", ACCOUNT, 1),
        ("국민은행 123-456-789012로 입금하세요", "123456789012", 0.9),
        ("spo-go.kr", "spo-go.kr", 1),
        ("kbstar.com.login.top", "kbstar.com.login.top", 1),
        ("mykbstar.com", "mykbstar.com", 1),
        ("안심가드 앱 설치하세요", "안심가드", 0.6),
        ("credit4u.or.kr.top", "credit4u.or.kr.top", 1),
        ("bit.ly/3xYz", "bit.ly/3xYz", 1),
        *(
            (text, None, 0)
            for text in [
                "010-0000-0000", "010-7777-7777", "1588-4821", "02-3480-2000", "112에 신고하세요",
                "국민은행 000-000-000000로 입금하세요", "국민은행 777-777-777777로 입금하세요",
                "계좌는 123456789012", "계좌는 1111-111-111111", "www.spo.go.kr", "obank.kbstar.com",
                "bit.ly", "192.168.0.1 접속", "AnyDesk 설치", "신한은행 앱 설치", "300만 원",
                "www.credit4u.or.kr", "niceid.co.kr", "fine.fss.or.kr", "www.gov.kr", "hometax.go.kr",
                "전자서명 앱 설치하세요", "신용점수조회 어플 깔아 주세요", "010-1111-2222",
            ]
        ),
    ],
)  # fmt: skip
def test_what_everyone_shares_has_no_key(text, key, weight):
    assert found_in(text).select("key", "weight").rows() == [(key, weight)]


def test_a_mention_is_placed_and_quoted_without_secrets():
    text = "비밀번호는 9753\n제 번호는 공일공\n네\n4821 7733 입니다"
    (row,) = found_in(text).iter_rows(named=True)
    assert text[row["start"] : row["end"]] == "공일공\n네\n4821 7733"
    assert row["quote"] == "비밀번호는 **** 제 번호는 공일공 네 4821 7733 입니다"


def test_callers_and_callees_come_from_the_columns():
    calls = pl.DataFrame(
        {
            "call": ["a", "b"],
            "text": ["", None],
            "caller": ["+82 10-4821-7733", "1301"],
            "callee": [None, "02-555-0142"],
        }
    )
    assert find_identifiers(calls).select("call", "value", "key", "role", "quote").rows() == [
        ("a", PHONE, PHONE, "caller", None),
        ("b", "1301", None, "caller", None),
        ("b", "025550142", "025550142", "callee", None),
    ]
    assert find_identifiers(calls.clear()).schema == MENTIONS


def test_any_jumble_is_read():
    random = Random(2)
    words = [
        "공",
        "일",
        "이",
        "사",
        "하나",
        "천",
        "백",
        "십",
        "만",
        "억",
        "원",
        "0",
        "1",
        "010",
        "4821",
        "-",
        ".",
        ",",
        "/",
        "@",
        "점",
        "컴",
        "다시",
        "에",
        "네",
        "요",
        "아니",
        "말고",
        "끝자리가",
        "계좌",
        "은행",
        "하나은행",
        "비밀번호",
        "카드번호",
        "카톡",
        "아이디",
        "abc",
        "com",
        "앱",
        "설치",
        "라는",
        "₩",
        "+",
        "*",
        "에이",
        "이고요",
    ]
    texts = [
        "".join(word + random.choice(["", " "]) for word in random.choices(words, k=25)) for _ in range(600)
    ]
    found = found_in(*texts)
    assert found.height
    assert (found["start"] < found["end"]).all()


@pytest.mark.parametrize("scenes", SETS)
def test_invented_calls(scenes):
    tally, _ = measure(calls_of(seed=7, count=200, scenes=scenes))
    for name in ("recall", "precision", "role", "secrets wholly masked", "calls with nothing else masked"):
        # The fourth set has wording that is still missed, such as an app that nothing calls one.
        assert fmean(tally[name, "all"]) >= (0.92 if scenes == "fourth" else 0.97), name


def test_a_holder_may_follow_a_title_and_a_question_names_none():
    assert holder_between("", ",예금주는보관담당관박동수입니다.왜사람이름이에요?") == "박동수"
    assert holder_between("", "입니다.왜사람이름이에요?") is None
